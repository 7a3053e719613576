// Replaces a branch that only chooses between values, and that the processor may well mispredict, by
// conditional moves.
//
//   if (a < b) x = y + 1; else x = z;      becomes      x = select(a < b, y + 1, z);
#include <algorithm>

#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/plan/jit_tuning.h"

namespace tamp::jit::optimizer {
namespace {

bool is_cheap(const Node* node) {
  return node->nature() == Nature::Pure && node->is_integer() && !node->is(Opcode::Divide) &&
         !node->is(Opcode::Remainder) && !node->is(Opcode::Refine) &&
         std::ranges::all_of(node->inputs, &Node::is_integer);
}

bool is_plain_side(const Block& side) {
  return side.end->is(Opcode::Jump) && std::ranges::all_of(side.nodes, is_cheap);
}

bool convert(Graph& graph, Block& block) {
  const Node& branch = *block.end;
  if (!branch.is(Opcode::Branch) || branch.test.relation == Relation::CanStore) return false;
  Block& taken = *block.successors[0];
  Block& other = *block.successors[1];
  if (!is_plain_side(taken) || !is_plain_side(other) || taken.successors != other.successors) return false;
  Block& join = *taken.successors.front();
  const int first = join.index_of(taken), second = join.index_of(other);

  size_t operations = taken.nodes.size() + other.nodes.size();
  bool chooses_constants = true;
  for (const Node* phi : join.phis) {
    if (phi->inputs[first] == phi->inputs[second]) continue;
    if (phi->needs_xmm()) return false;
    operations += 2;
    chooses_constants &= phi->inputs[first]->is_constant() && phi->inputs[second]->is_constant();
  }
  const bool is_unpredictable = std::min(taken.chance, other.chance) > tuning::kUnpredictableShare;
  if (operations > tuning::kMaxSelectedOperations || !(is_unpredictable || chooses_constants)) return false;

  for (Block* side : {&taken, &other}) {
    for (Node* node : std::exchange(side->nodes, {})) block.append(node);
  }
  for (Node* phi : join.phis) {
    const Node model{.op = Opcode::Select,
                     .kind = phi->kind,
                     .test = branch.test,
                     .bits = branch.bits,
                     .position = branch.position};
    Node*& value = phi->inputs[first];
    if (value != phi->inputs[second])
      value = block.append(graph.create(model, {branch.left(), branch.right(), value, phi->inputs[second]}));
  }
  join.remove_predecessor(other);
  other.successors.clear();
  keep_only_successor(graph, block, 0);
  return true;
}

}  // namespace

// An inner choice must have become one block before the one around it can follow.
bool convert_branches(Graph& graph) {
  bool has_changed = false;
  for (bool has_converted = true; std::exchange(has_converted, false);) {
    for (Block* block : graph.blocks) has_converted |= convert(graph, *block);
    if (has_converted) analyze_control_flow(graph);
    has_changed |= has_converted;
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
