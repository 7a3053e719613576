#include "jit/optimizer/vector/motion.h"

#include "jit/optimizer/optimizer_tuning.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

std::optional<int64_t> if_at_most(std::optional<int64_t> value, int64_t largest) {
  return value && *value >= -largest && *value <= largest ? value : std::nullopt;
}

// The sum, difference or multiple that a node makes of a quantity that is linear in its operands.
template <typename OfOperand>
std::optional<int64_t> linear_combination(const Node& node, OfOperand of_operand) {
  if (!node.is_integer() || node.inputs.empty() || !node.left()->is_integer()) return std::nullopt;
  const std::optional<int64_t> left = of_operand(0);
  if (!left || node.is(Convert)) return left;
  if (node.is(Negate)) return -*left;
  if (node.is(Add) || node.is(Subtract)) {
    const std::optional<int64_t> right = of_operand(1);
    return right ? std::optional(node.is(Add) ? *left + *right : *left - *right) : std::nullopt;
  }
  if ((!node.is(Multiply) && !node.is(ShiftLeft)) || !node.right()->is_constant() || of_operand(1) != 0)
    return std::nullopt;
  const int64_t operand = node.right()->integer();
  if (node.is(ShiftLeft))
    return operand >= 0 && operand < INT16_WIDTH ? std::optional(*left * (1 << operand)) : std::nullopt;
  return if_at_most(operand, INT16_MAX) ? std::optional(*left * operand) : std::nullopt;
}

}  // namespace

// An inner loop's phis are first taken to move as their first values do.
Motions::Motions(const Graph& graph, const FlatLoop& loop) : loop_(loop), motions_(graph) {
  for (Node* phi : loop.before.phis) {
    const std::optional<int64_t> step = if_at_most(distance(phi, phi->right()), tuning::kLongestLaneStride);
    motions_[phi] = {.stride = step, .is_recomputable = step || long_step_of(*phi) != nullptr};
  }
  for (const Node* node : loop.before.nodes) motions_[node] = motion_of(*node);
  for (const Node* phi : loop.inner.phis) {
    const std::optional<int64_t> stride = of(phi->left()).stride;
    motions_[phi] = {.stride = stride, .changes_in_inner_loop = true, .is_recomputable = stride.has_value()};
  }
  do {
    for (const Node* node : loop.inner.nodes) motions_[node] = motion_of(*node);
  } while (!settle_inner_phis());
  for (const Node* node : loop.after.nodes) motions_[node] = motion_of(*node);
}

bool Motions::settle_inner_phis() {
  bool is_settled = true;
  for (const Node* phi : loop_.inner.phis) {
    if (!of(phi).stride || of(phi).stride == of(phi->right()).stride) continue;
    motions_[phi] = {.stride = std::nullopt, .changes_in_inner_loop = true, .is_recomputable = false};
    is_settled = false;
  }
  return is_settled;
}

// A load in the inner loop stays there, behind whatever has made it safe.
Motion Motions::motion_of(const Node& node) const {
  Motion motion{.changes_in_inner_loop = node.block == &loop_.inner && reads_memory(node)};
  for (const Node* input : node.inputs) {
    if (input->is_proof()) continue;
    if (!of(input).is_shared()) motion.stride = std::nullopt;
    motion.changes_in_inner_loop |= of(input).changes_in_inner_loop;
    motion.is_recomputable &= of(input).is_recomputable;
  }
  if (!motion.is_shared()) motion.stride = if_at_most(stride_of(node), tuning::kLongestLaneStride);
  const Node* condition = loop_.conditions.get(&node);
  if (condition == nullptr || motion.is_invariant()) return motion;
  motion.changes_in_inner_loop |= of(condition).changes_in_inner_loop;  // its code needs the condition's mask
  if (!may_fault(node)) return motion;
  return {.stride = std::nullopt,
          .changes_in_inner_loop = motion.changes_in_inner_loop,
          .is_recomputable = false};
}

// The code that widens an int to a long makes sure that the int is far from wrapping round.
std::optional<int64_t> Motions::stride_of(const Node& node) const {
  if (node.is(Refine)) return of(node.left()).stride;
  return linear_combination(node, [&](int operand) { return of(node.inputs[operand]).stride; });
}

std::optional<int64_t> Motions::distance(Node* from, Node* to, int depth) const {
  constexpr int kDeepest = 8;
  from = unrefined(from);
  to = unrefined(to);
  if (from == to) return 0;
  if (!from->is_integer() || from->kind != to->kind || depth == kDeepest) return std::nullopt;
  const Sum first = Sum::of(from), second = Sum::of(to);
  if (!if_at_most(first.offset, INT32_MAX) || !if_at_most(second.offset, INT32_MAX)) return std::nullopt;
  std::optional<int64_t> found;
  if (first.base == nullptr || second.base == nullptr)
    found = first.base == second.base ? std::optional(0) : std::nullopt;
  else if (first.base != from || second.base != to)
    found = distance(first.base, second.base, depth + 1);
  else if (from->op == to->op && from->nature() == Nature::Pure &&
           (!from->is(Convert) || of(from).stride.value_or(0) != 0))
    found =
        linear_combination(*from, [&](int i) { return distance(from->inputs[i], to->inputs[i], depth + 1); });
  return found ? if_at_most(*found + second.offset - first.offset, INT16_MAX) : std::nullopt;
}

Node* Motions::long_step_of(const Node& phi) const {
  const Node& next = *unrefined(phi.right());
  if (!phi.is_integer() || !next.is(Add)) return nullptr;
  Node* step = unrefined(next.left()) == &phi    ? next.right()
               : unrefined(next.right()) == &phi ? next.left()
                                                 : nullptr;
  return step != nullptr && !loop_.contains(*step) ? step : nullptr;
}

}  // namespace tamp::jit::optimizer
