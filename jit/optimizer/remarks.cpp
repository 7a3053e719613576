#include "jit/optimizer/remarks.h"

#include <fmt/core.h>

#include "jit/optimizer/graph/memory.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"

namespace tamp::jit::optimizer {
namespace {

using inspect::Remark;

class EscapeFinder {
 public:
  explicit EscapeFinder(const Graph& graph) : graph_(graph), users_(graph), visitor_(graph) {
    const auto note_uses = [&](Node& user) {
      for (const Node* input : user.inputs)
        if (input->kind == Kind::Reference) users_[input].push_back(&user);
    };
    for (const Block* block : graph.blocks) {
      for (Node* phi : block->phis) note_uses(*phi);
      block->for_each_node(note_uses);
    }
  }

  Remark explain(const Node& allocation) {
    Remark remark = {Remark::Kind::Escape, allocation.position};
    if (find_escape(allocation, allocation, remark)) return remark;
    const bool is_array = !allocation.is(Opcode::New) || allocation.layout().type->is_array();
    remark.text = is_array ? "is an array that is long, or whose length or indices are not constant"
                           : "meets other objects in a variable or a comparison";
    remark.advice = is_array ? "Make the array once, outside the hot code, and use it again."
                             : "Keep its fields in local variables instead.";
    return remark;
  }

 private:
  bool find_escape(const Node& allocation, const Node& value, Remark& remark) {
    if (std::exchange(visitor_[&value], &allocation) == &allocation) return false;
    for (const Node* user : users_.get(&value)) {
      const bool passes_it_on = user->is(Opcode::Phi) || user->is(Opcode::Refine) ||
                                user->is(Opcode::Select) || user->is(Opcode::New);
      if (passes_it_on ? find_escape(allocation, *user, remark) : describe(*user, value, remark)) return true;
    }
    return false;
  }

  // Says whether the use lets the value escape.
  bool describe(const Node& user, const Node& value, Remark& remark) const {
    if (is_store(user) && stored_value(user) == &value) {
      remark.text = user.is(Opcode::StoreField)
                        ? fmt::format("is stored in the field {}.{}",
                                      inspect::type_name(*user.field().holder), user.field().name.text())
                        : "is stored in an array";
      remark.advice = "Store its contents as primitives, use one object again, or store it less often.";
    } else if (user.is(Opcode::Call)) {
      remark.text = fmt::format("is passed to {}, which is not inlined",
                                inspect::short_name(*user.callee().target.method));
      remark.advice = "Pass its contents instead, or make that method small enough to be inlined.";
    } else if (user.is(Opcode::Return)) {
      remark.text =
          fmt::format("is returned by {}, which is not inlined", inspect::short_name(graph_.method));
      remark.advice =
          "Let the caller pass one in to be filled, or make that method small enough to be inlined.";
    } else if (user.is(Opcode::Throw)) {
      remark.text = fmt::format("is thrown by {}", inspect::short_name(graph_.method));
      remark.advice = "Return a value instead where this is no error.";
    } else {
      return false;
    }
    if (const Position* at = user.position)
      remark.text += fmt::format(" ({})", inspect::source_position(*at->method, at->bci));
    return true;
  }

  const Graph& graph_;
  NodeMap<ArenaVector<const Node*>> users_;
  NodeMap<const Node*> visitor_;  // the allocation whose search has last come here
};

bool touches_primitive_array(const Node& node) {
  const bool is_element = node.is(Opcode::LoadElement) || node.is(Opcode::StoreElement) ||
                          node.is(Opcode::LoadRaw) || node.is(Opcode::StoreRaw);
  return is_element && node.type != Type::Reference;
}

}  // namespace

void remark_on_escapes(Graph& graph) {
  EscapeFinder finder(graph);
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes)
      if ((node->is(Opcode::New) || node->is_fresh()) && node->position != nullptr)
        graph.remarks.push_back(finder.explain(*node));
  }
}

void remark_on_scalar_loop(Graph& graph, const Loop& loop, const Position& position,
                           std::string_view obstacle, const std::string& advice) {
  Remark remark = {Remark::Kind::ScalarLoop, &position,
                   fmt::format("This loop is not vectorised: {}.", obstacle), advice};
  bool works_on_arrays = false;
  for (const Block* block : loop.blocks) {
    block->for_each_node([&](const Node& node) {
      works_on_arrays |= touches_primitive_array(node);
      for (const CodePosition* at = node.position; at != nullptr; at = at->caller) {
        if (at->method != position.method || !is_same_place(at->caller, position.caller)) continue;
        remark.first_bci = std::min(remark.first_bci, at->bci);
        remark.last_bci = std::max(remark.last_bci, at->bci);
      }
    });
  }
  if (works_on_arrays) graph.remarks.push_back(std::move(remark));
}

}  // namespace tamp::jit::optimizer
