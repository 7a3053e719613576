#include "jit/optimizer/graph/linear.h"

#include <cstdlib>

namespace tamp::jit::optimizer {
namespace {

constexpr int64_t kLargestFactor = 1 << 16;
constexpr int kMostSteps = 16;

struct Decomposer {
  const Loop& loop;
  const Node& counter;
  Linear sum;
  int steps = 0;

  bool add(Node* value, int64_t factor) {
    using enum Opcode;
    if (std::abs(factor) > kLargestFactor || ++steps > kMostSteps) return false;
    if (value == &counter) {
      sum.scale += factor;
    } else if (value->is_constant()) {
      sum.constant += factor * static_cast<jint>(value->integer());
    } else if (!loop.contains(*value)) {
      sum.terms.push_back({value, factor});
    } else if (value->is(Add) || value->is(Subtract)) {
      return add(value->left(), factor) && add(value->right(), value->is(Add) ? factor : -factor);
    } else if ((value->is(Multiply) || value->is(ShiftLeft)) && value->right()->is_constant()) {
      const auto operand = static_cast<jint>(value->right()->integer());
      if (value->is(ShiftLeft) && (operand < 0 || operand >= INT16_WIDTH)) return false;
      return add(value->left(), factor * (value->is(Multiply) ? operand : 1 << operand));
    } else {
      const bool keeps_low_bits = value->is(Refine) || (value->is(Convert) && value->left()->is_integer());
      return (keeps_low_bits || value->is(Negate)) && add(value->left(), keeps_low_bits ? factor : -factor);
    }
    return true;
  }
};

}  // namespace

std::optional<Linear> Linear::of(Node* value, const Loop& loop, const Node& counter) {
  Decomposer decomposer{loop, counter};
  return decomposer.add(value, 1) ? std::optional(std::move(decomposer.sum)) : std::nullopt;
}

}  // namespace tamp::jit::optimizer
