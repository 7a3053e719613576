#include "jit/optimizer/branchless/chained_tests.h"

#include <algorithm>

#include "jit/optimizer/branchless/lifting.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

bool ends_in_erratic_branch(const Block& block) {
  return block.end->is(Branch) && miss_rate_of(block) >= tuning::kLeastErraticMissRate;
}

Block& other_successor(const Block& block, const Block& successor) {
  return *block.successors[block.successors.front() == &successor ? 1 : 0];
}

// The block gets a new branch. Its old successors must get other predecessors, or none.
void end_in_branch(Graph& graph, Block& block, const Condition& condition, Block& holds, Block& fails,
                   float chance, float miss_rate) {
  const Node model{.op = Branch,
                   .test = condition.test,
                   .misses_in_100 = static_cast<uint8_t>(100 * miss_rate),
                   .position = block.end->position};
  block.successors.clear();
  holds.predecessors.clear();
  fails.predecessors.clear();
  block.finish(graph.create(model, {condition.left, condition.right}), {&holds, &fails});
  holds.chance = chance;
  fails.chance = 1 - chance;
}

// --- Merging ---

bool only_jumps(const Block& block) { return block.nodes.empty() && block.end->is(Jump); }

// Two empty blocks that bring the same values to one place.
bool are_alike(const Block& first, const Block& second) {
  if (!only_jumps(first) || !only_jumps(second) || first.successors != second.successors) return false;
  const Block& join = *first.successors.front();
  return std::ranges::all_of(join.phis, [&](const Node* phi) {
    return phi->inputs[join.index_of(first)] == phi->inputs[join.index_of(second)];
  });
}

// One if it holds, and otherwise zero.
Node* flag_for(const BlockWriter& writer, const Condition& condition) {
  const auto is_flag = [](const Node* value) {
    return value->kind == Kind::Int && value->facts.lies_within(Facts::of(Type::Boolean));
  };
  if (condition.test == !Test{Relation::NoCommonBits} && is_flag(condition.left) && is_flag(condition.right))
    return writer.compute(And, condition.left, condition.right);
  return writer.select(condition, writer.graph.integer(Kind::Int, 1), writer.graph.integer(Kind::Int, 0));
}

// `both` is reached only through `second`, and only if both tests let it be.
bool try_to_merge(Graph& graph, Block& head, Block& second, Block& both) {
  constexpr float kMergeOperations = 5;
  Block& first_fails = other_successor(head, second);
  Block& second_fails = other_successor(second, both);
  if (first_fails.loop != head.loop || !are_alike(first_fails, second_fails)) return false;
  const float chance = second.chance * both.chance;
  const float misses_before = miss_rate_of(head) + second.chance * miss_rate_of(second);
  const float misses_after = std::min({chance, 1 - chance, misses_before});
  if (cost_of_lifting(second) + kMergeOperations >
      (misses_before - misses_after) * tuning::kOperationsPerMiss)
    return false;
  const auto stores = [](const Node* node) { return is_store(*node); };
  if (std::ranges::any_of(second.nodes, stores) || !can_lift(graph, second)) return false;

  lift(graph, second);
  for (Node* anchor : second.nodes) anchor->block = &both;
  both.nodes.insert(both.nodes.begin(), second.nodes.begin(), second.nodes.end());
  const BlockWriter writer{graph, &head, head.end->position};
  const Condition both_hold{!Test{Relation::NoCommonBits}, flag_for(writer, condition_for(head, second)),
                            flag_for(writer, condition_for(second, both))};
  end_in_branch(graph, head, both_hold, both, first_fails, chance, misses_after);
  second_fails.successors.front()->remove_predecessor(second_fails);
  second_fails.successors.clear();
  second.nodes.clear();
  second.successors.clear();
  second.finish(graph.create({.op = Jump}));
  return true;
}

// --- Three ways ---

// The successor to which the block goes if `relation` holds between the two.
Block* successor_where(const Block& block, Relation relation, const Node* left, const Node* right) {
  const Node& branch = *block.end;
  if (!branch.is(Branch) || branch.test.relation != relation || branch.left() != left ||
      branch.right() != right)
    return nullptr;
  return block.successors[branch.test.is_negated ? 1 : 0];
}

// For a block that is reached if `left` is not less.
Block* successor_if_equal(const Block& block, const Node* left, const Node* right) {
  if (const Block* greater = successor_where(block, Relation::Less, right, left))
    return &other_successor(block, *greater);
  Block* equal = successor_where(block, Relation::Equal, left, right);
  return equal != nullptr ? equal : successor_where(block, Relation::Equal, right, left);
}

}  // namespace

bool merge_tests(Graph& graph, Block& head) {
  if (!ends_in_erratic_branch(head) || head.end->test.relation == Relation::CanStore) return false;
  for (Block* second : {head.successors[0], head.successors[1]}) {
    if (!second->end->is(Branch) || second->end->test.relation == Relation::CanStore) continue;
    if (try_to_merge(graph, head, *second, *second->successors[0]) ||
        try_to_merge(graph, head, *second, *second->successors[1]))
      return true;
  }
  return false;
}

bool test_equality_first(Graph& graph, Block& head) {
  if (!ends_in_erratic_branch(head) || !head.end->left()->is_integer()) return false;
  Node* left = head.end->left();
  Node* right = head.end->right();
  Block* less = successor_where(head, Relation::Less, left, right);
  if (less == nullptr) return false;
  Block& second = other_successor(head, *less);
  Block* equal = second.nodes.empty() ? successor_if_equal(second, left, right) : nullptr;
  if (equal == nullptr) return false;
  Block& greater = other_successor(second, *equal);
  if (!less->end->is(Jump) || !greater.end->is(Jump) || less->successors != greater.successors) return false;

  const float chance_of_equal = second.chance * equal->chance;
  const float miss_rate = miss_rate_of(head);
  end_in_branch(graph, second, {kLess, left, right}, *less, greater, less->chance / (1 - chance_of_equal),
                miss_rate);
  end_in_branch(graph, head, {kEqual, left, right}, *equal, second, chance_of_equal, /*miss_rate=*/0);
  return true;
}

}  // namespace tamp::jit::optimizer
