// Replaces a branch that the processor may well mispredict by code that does both sides and chooses.
//
//   if (a < b) x = y + 1; else x = z;      becomes      x = select(a < b, y + 1, z);
//   if (v < pivot) out[k++] = v;           becomes      store_if(v < pivot, out[k], v);
//                                                       k = select(v < pivot, k + 1, k);
//
// The early run takes only a little arithmetic, and leaves the rest for vectors. The late one takes loads,
// stores and guards too, as far as the mispredictions repay them.
#include <algorithm>

#include "jit/optimizer/branchless/chained_tests.h"
#include "jit/optimizer/branchless/diamond.h"
#include "jit/optimizer/branchless/lifting.h"
#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/plan/jit_tuning.h"

namespace tamp::jit::optimizer {
namespace {

bool is_simple_arithmetic(const Node* node) {
  return node->nature() == Nature::Pure && node->is_integer() && !node->is(Opcode::Divide) &&
         !node->is(Opcode::Remainder) && !node->is(Opcode::Refine) &&
         std::ranges::all_of(node->inputs, &Node::is_integer);
}

bool is_cheap(const Diamond& diamond) {
  if (!std::ranges::all_of(diamond.taken().nodes, is_simple_arithmetic) ||
      !std::ranges::all_of(diamond.other().nodes, is_simple_arithmetic))
    return false;
  size_t operations = diamond.taken().nodes.size() + diamond.other().nodes.size();
  bool chooses_constants = true;
  for (const Diamond::Choice& choice : diamond.choices()) {
    if (choice.phi->needs_xmm()) return false;
    operations += 2;
    chooses_constants &= choice.if_taken->is_constant() && choice.otherwise->is_constant();
  }
  const bool is_even = std::min(diamond.taken().chance, diamond.other().chance) > tuning::kUnpredictableShare;
  return operations <= tuning::kMaxSelectedOperations && (is_even || chooses_constants);
}

// As `else isDone = true;` does. The loop's own test would miss in the branch's place, and later.
bool ends_loop(const Diamond& diamond) {
  const Loop* loop = diamond.head().loop;
  if (loop == nullptr) return false;
  return std::ranges::any_of(diamond.choices(), [&](const Diamond::Choice& choice) {
    const auto is_chosen = [&](const Node* tested) {
      return tested->is(Opcode::Phi) && tested->block == loop->header && tested->right() == choice.phi;
    };
    return (!loop->contains(*choice.if_taken) || !loop->contains(*choice.otherwise)) &&
           std::ranges::any_of(loop->header->end->inputs, is_chosen);
  });
}

bool is_erratic(const Diamond& diamond) {
  const float miss_rate = miss_rate_of(diamond.head());
  if (miss_rate < tuning::kLeastErraticMissRate || diamond.keeps_extreme() || ends_loop(diamond))
    return false;
  constexpr float kChoiceCost = 2, kConditionalStoreCost = 3;
  const float added = cost_of_lifting(diamond.taken()) + cost_of_lifting(diamond.other()) +
                      kChoiceCost * static_cast<float>(diamond.choices().size() + diamond.common_stores()) +
                      kConditionalStoreCost * static_cast<float>(diamond.conditional_stores());
  return added <= miss_rate * tuning::kOperationsPerMiss;
}

template <bool (*kIsWorthwhile)(const Diamond&)>
bool flatten_if(Graph& graph, Block& head) {
  const std::optional<Diamond> diamond = Diamond::after(graph, head);
  return diamond && kIsWorthwhile(*diamond) && diamond->try_to_flatten();
}

// An inner choice must have become one block before the one around it can follow, so this goes on until none
// of the changes applies anywhere.
bool change_all_branches(Graph& graph, std::initializer_list<bool (*)(Graph&, Block&)> changes) {
  for (bool has_changed = false;; has_changed = true) {
    const bool applies = std::ranges::any_of(changes, [&](auto change) {
      return std::ranges::count_if(graph.blocks, [&](Block* block) { return change(graph, *block); }) != 0;
    });
    if (!applies) return has_changed;
    analyze_control_flow(graph);
  }
}

}  // namespace

bool convert_cheap_branches(Graph& graph) { return change_all_branches(graph, {flatten_if<is_cheap>}); }

bool convert_erratic_branches(Graph& graph) {
  return change_all_branches(graph, {test_equality_first, merge_tests, flatten_if<is_erratic>});
}

}  // namespace tamp::jit::optimizer
