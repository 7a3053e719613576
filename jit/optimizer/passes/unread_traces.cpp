// Drops the stack trace of an exception that is caught before anything could ask for it. Escape analysis can
// then drop the exception itself.
//
//   try { throw new Error(); } catch (Error e) { return -1; }      becomes      return -1;
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// Null unless the node fills in the trace of an exception that has just been made.
Node* exception_filled_by(const Node& node) {
  if (!node.is(Call) || node.callee().target.method->intrinsic != Intrinsic::FillInStackTrace) return nullptr;
  Node* exception = unrefined(node.left());
  return exception->is(New) && exception->block->loop == node.block->loop ? exception : nullptr;
}

class TraceUses {
 public:
  TraceUses(const Node& fill, const Node& exception) : fill_(fill), exception_(exception) {}

  bool are_in(const Block& block) const {
    bool is_before_fill = block.dominates(*fill_.block), is_found = false;
    for (const Node* phi : block.phis) is_found |= may_read_trace(*phi);
    block.for_each_node([&](const Node& node) {
      if (&node == &fill_) {
        is_before_fill = false;
        return;
      }
      // The interpreter would fill the trace in after an earlier exit, and the lock cannot be lost.
      const bool may_leave = node.state != nullptr && !is_before_fill && !is_on_exception(node, Unlock);
      is_found |= may_read_trace(node) || (may_leave && is_among(node.state->values));
    });
    return is_found;
  }

 private:
  bool is_exception(Node* value) const { return unrefined(value) == &exception_ || value == &fill_; }
  bool is_among(std::span<Node* const> values) const {
    return std::ranges::any_of(values, [&](Node* value) { return is_exception(value); });
  }
  bool is_on_exception(const Node& node, Opcode op) const { return node.is(op) && is_exception(node.left()); }

  // An exception without a cause has itself there.
  bool may_read_trace(const Node& node) const {
    if (!is_among(node.inputs)) return false;
    if (std::ranges::count(node.inputs, &fill_) != 0) return true;
    if (is_field_access(node)) {
      const Field& field = node.field();
      const bool is_inherited = field.holder == fill_.callee().target.method->holder;
      const std::string_view name = field.name.text();
      if (node.is(LoadField))
        return is_inherited && (name == "backtrace" || name == "depth" || name == "cause");
      return is_exception(node.right()) && !(is_inherited && name == "cause" && is_exception(node.left()));
    }
    if (node.has_test()) return is_among(node.inputs.subspan(2));
    return !node.is(Refine) && !node.is(Proof) && !node.is(GetClass) && !node.is(Lock) && !node.is(Unlock);
  }

  const Node& fill_;
  const Node& exception_;
};

}  // namespace

bool drop_unread_traces(Graph& graph) {
  bool has_changed = false;
  for (Block* block : graph.blocks) {
    for (size_t i = 0; i < block->nodes.size(); i++) {
      const Node* exception = exception_filled_by(*block->nodes[i]);
      if (exception == nullptr) continue;
      const TraceUses uses(*block->nodes[i], *exception);
      if (std::ranges::any_of(graph.blocks, [&](const Block* other) { return uses.are_in(*other); }))
        continue;
      block->nodes.erase(block->nodes.begin() + static_cast<ptrdiff_t>(i--));
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
