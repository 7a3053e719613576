// Sends a path that brings a constant to a branch straight on to where that branch will go. The builder does
// this where the test follows at once; here it may have come through a local, a field or a method handle.
//
//   found = a < b ? false : c < d; if (found) f();      becomes      if (a >= b && c < d) f();
#include <algorithm>

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {
namespace {

// The successor is about to have other predecessors, so the branch's own edge needs a block.
void split_edge(Graph& graph, Block& block, Block*& successor) {
  Block& edge = Graph::new_block();
  edge.chance = successor->chance;
  edge.predecessors = std::exchange(successor->predecessors, {});
  edge.finish(graph.create({.op = Opcode::Jump, .position = block.end->position}), {successor});
  successor = &edge;
}

// A phi that anything else used would need another wherever the paths meet again.
bool thread_through(Graph& graph, Block& block, const NodeMap<int>& use_counts) {
  const Node& branch = *block.end;
  if (!branch.is(Opcode::Branch) || block.phis.size() != 1 || !block.nodes.empty() || block.is_loop_header())
    return false;
  const Node& phi = *block.phis.front();
  if (use_counts.get(&phi) != 1 || std::ranges::count(branch.inputs, &phi) == 0) return false;

  Block* const targets[] = {block.successors[0], block.successors[1]};
  bool has_changed = false;
  for (size_t i = block.predecessors.size(); i-- > 0;) {
    Node* operands[] = {branch.left(), branch.right()};
    std::ranges::replace(operands, &phi, phi.inputs[i]);
    Node test = branch;
    test.inputs = operands;
    const std::optional<bool> outcome = decide(test);
    if (!outcome) continue;
    if (!std::exchange(has_changed, true)) {
      for (Block*& successor : block.successors) split_edge(graph, block, successor);
    }
    Block& from = *block.predecessors[i];
    block.remove_predecessor(from);
    from.successors.clear();
    from.add_successor(*targets[*outcome ? 0 : 1]);
  }
  return has_changed;
}

}  // namespace

bool thread_jumps(Graph& graph) {
  const NodeMap<int> use_counts = count_uses(graph);
  bool has_changed = false;
  for (Block* block : graph.blocks) has_changed |= thread_through(graph, *block, use_counts);
  if (has_changed) analyze_control_flow(graph);
  return has_changed;
}

}  // namespace tamp::jit::optimizer
