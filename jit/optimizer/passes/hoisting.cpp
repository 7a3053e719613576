// Moves what a loop does not change to its preheader: arithmetic, loads, and guards.
//
//   for (...) sum += p.weights[k] * x;      becomes      w = p.weights[k] * x; for (...) sum += w;
//
// Moving a guard is a guess, since the loop might never have come to it. If it fails, the interpreter runs
// the loop from its start, and the next compilation leaves that guard where it is. Nothing is unsafe to move,
// since a load has the guards that protect it among its inputs.
#include <algorithm>

#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

class Hoister {
 public:
  Hoister(const Graph& graph, const Loop& loop) : graph_(graph), loop_(loop), writes_(loop) {}

  // What could leave an inner loop is in its preheader by now.
  bool run() {
    size_t count = 0;
    for (Block* block : loop_.blocks) {
      if (block->loop == &loop_ && block->frequency >= loop_.header->frequency * tuning::kLeastHoistedShare)
        count += std::erase_if(block->nodes, [&](Node* node) { return hoist(*node); });
    }
    return count != 0;
  }

 private:
  bool may_move(const Node& node) const {
    if (std::ranges::any_of(node.inputs, [&](const Node* input) { return loop_.contains(*input); }))
      return false;
    if (node.is(Opcode::Guard))
      return options.jit.allows(Optimization::Speculation) && !graph_.has_failed(*node.position);
    if (is_load(node)) return is_plain_access(node) && !writes_.may_change(Address::of(node));
    return node.nature() == Nature::Pure;
  }

  bool hoist(Node& node) {
    if (!may_move(node)) return false;
    if (node.is(Opcode::Guard)) {
      if (entry_state_ == nullptr) entry_state_ = state_at_entry(loop_);
      node.state = entry_state_;
      node.reason = ExitReason::HoistedGuard;
    }
    loop_.preheader().append(&node);
    return true;
  }

  const Graph& graph_;
  const Loop& loop_;
  const Writes writes_;
  FrameState* entry_state_ = nullptr;
};

}  // namespace

bool hoist_invariants(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) has_changed |= Hoister(graph, *loop).run();
  return has_changed;
}

}  // namespace tamp::jit::optimizer
