#include "jit/optimizer/branchless/lifting.h"

#include <algorithm>

#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// One from which the interpreter can come to the end of `head` again, since nothing has changed on the way.
// Null if there is none.
FrameState* state_before_end(const Graph& graph, const Block& head) {
  for (int index = head.index; index >= 0; index--) {
    const Block& block = *graph.blocks[index];
    for (const Node* node : backwards(block.nodes)) {
      const bool is_check = node->is(Guard) || node->is(Poll);
      if (is_check && !node->state_is_past_failure && block.dominates(head)) return node->state;
      if (!is_check && node->nature() == Nature::Effect) return nullptr;
    }
    if (block.is_loop_header()) break;
  }
  return nullptr;
}

// As in `if (a < b) f(); else if (a > b) g();`. Such a guard would fail on the other way.
bool mirrors_branch(const Node& guard) {
  const Node& branch = *guard.block->predecessors.front()->end;
  return guard.test.relation != Relation::Equal && guard.left() == branch.right() &&
         guard.right() == branch.left();
}

// Where `a < b` is false, `b < a` says no more than `a != b`.
bool only_excludes_equality(const Node& guard) {
  return guard.test == kLess && guard.left()->is_integer() &&
         condition_for(*guard.block->predecessors.front(), *guard.block).test == kNotLess;
}

bool can_lift_guard(const Graph& graph, const Node& guard) {
  if (mirrors_branch(guard) && !only_excludes_equality(guard)) return false;
  return options.jit.allows(Optimization::Speculation) && !graph.has_failed(*guard.position) &&
         state_before_end(graph, *guard.block->predecessors.front()) != nullptr;
}

float cost_of(const Node& node) {
  constexpr float kConstantDivisionOperations = 5;
  switch (node.op) {
    case Refine:
    case Proof:
    case Anchor: return 0;
    case Select:
    case Convert: return 2;
    case SquareRoot: return tuning::kDivisionOperations;
    case Divide:
    case Remainder:
      return node.is_integer() && node.right()->is_constant() ? kConstantDivisionOperations
                                                              : tuning::kDivisionOperations;
    default: return 1;
  }
}

}  // namespace

Condition condition_for(const Block& block, const Block& successor) {
  const Node& branch = *block.end;
  const Condition holds{branch.test, branch.left(), branch.right(), branch.bits};
  return block.successors.front() == &successor ? holds : !holds;
}

// An anchor on the side may stand for the branch's own condition.
bool can_lift(const Graph& graph, const Block& side) {
  const auto is_anchor_here = [&](const Node* input) { return input->is(Anchor) && input->block == &side; };
  ArenaVector<Address> written;
  return std::ranges::all_of(side.nodes, [&](const Node* node) {
    if (is_store(*node)) {
      written.push_back(Address::of(*node));
      return is_plain_access(*node);
    }
    if (node->is_vector() || std::ranges::any_of(node->inputs, is_anchor_here)) return false;
    if (is_load(*node)) {
      const auto may_alias = [&](const Address& store) { return store.may_alias(Address::of(*node)); };
      return is_plain_access(*node) && std::ranges::none_of(written, may_alias);
    }
    return node->is(Guard) ? can_lift_guard(graph, *node)
                           : node->nature() == Nature::Pure || node->is(Anchor);
  });
}

void lift(const Graph& graph, Block& side) {
  Block& head = *side.predecessors.front();
  std::erase_if(side.nodes, [&](Node* node) {
    if (is_store(*node) || node->is(Anchor)) return false;
    if (node->is(Guard)) {
      if (mirrors_branch(*node)) node->test = kNotEqual;
      node->state = state_before_end(graph, head);
      node->state_is_past_failure = false;
      node->reason = ExitReason::HoistedGuard;
    }
    head.append(node);
    return true;
  });
}

float cost_of_lifting(const Block& side) {
  float cost = 0;
  for (const Node* node : side.nodes) cost += cost_of(*node);
  return cost * (1 - side.chance);
}

}  // namespace tamp::jit::optimizer
