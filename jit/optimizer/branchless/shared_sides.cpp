// Gives a branch its own copy of a side to which other paths lead too, so that it can become a conditional
// move.
//
//   if (isLast || a < b) x = a;      becomes      if (isLast) x = a;
//   else x = b;                                   else x = a < b ? a : b;
#include <algorithm>

#include "jit/optimizer/branchless/lifting.h"
#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {
namespace {

// Null unless it ends in a jump.
Block* next_of(const Block* block) {
  return block != nullptr && block->end->is(Opcode::Jump) ? block->successors.front() : nullptr;
}

bool is_worth_copying(const Block& head, const Block& shared) {
  const auto is_plain = [](const Node* node) {
    return node->nature() == Nature::Pure || node->is_proof() || is_plain_access(*node);
  };
  if (shared.nodes.empty()) return true;
  return miss_rate_of(head) >= tuning::kLeastErraticMissRate && std::ranges::all_of(shared.nodes, is_plain) &&
         std::ssize(shared.nodes) <= tuning::kMaxCopiedSideNodes;
}

// The shared block dominates no other, so its values are used only within it and by the phis after it.
void copy_into(Graph& graph, Block& side, Block& shared) {
  Block& join = *shared.successors.front();
  ArenaVector<std::pair<const Node*, Node*>> copies;
  const auto copy_of = [&](Node* node) {
    const auto found = std::ranges::find(copies, node, &std::pair<const Node*, Node*>::first);
    return found != copies.end() ? found->second : node;
  };
  for (const Node* phi : shared.phis) copies.emplace_back(phi, phi->inputs[shared.index_of(side)]);
  for (const Node* node : shared.nodes) {
    Node* copy = side.append(graph.copy_with_own_state(*node));
    copy->for_each_use([&](Node*& used) { used = copy_of(used); });
    copies.emplace_back(node, copy);
  }
  for (Node* phi : join.phis) {
    ArenaVector<Node*> inputs(phi->inputs.begin(), phi->inputs.end());
    inputs.push_back(copy_of(inputs[join.index_of(shared)]));
    phi->inputs = copy_to_arena<Node*>(inputs);
  }
  shared.remove_predecessor(side);
  side.successors.clear();
  side.add_successor(join);
}

bool unshare(Graph& graph, const Block& head, Block& side, const Block& other) {
  Block* shared = next_of(&side);
  const Block* join = next_of(shared);
  if (join == nullptr || shared == next_of(&other) || shared->predecessors.size() < 2) return false;
  if (shared->is_loop_header() || join->is_loop_header() || join->predecessors.size() < 2) return false;
  if ((join != next_of(&other) && join != next_of(next_of(&other))) || !is_worth_copying(head, *shared))
    return false;
  copy_into(graph, side, *shared);
  return true;
}

}  // namespace

bool unshare_sides(Graph& graph) {
  bool has_changed = false;
  for (const Block* block : graph.blocks) {
    if (!block->end->is(Opcode::Branch)) continue;
    has_changed |= unshare(graph, *block, *block->successors[0], *block->successors[1]);
    has_changed |= unshare(graph, *block, *block->successors[1], *block->successors[0]);
  }
  if (has_changed) analyze_control_flow(graph);
  return has_changed;
}

}  // namespace tamp::jit::optimizer
