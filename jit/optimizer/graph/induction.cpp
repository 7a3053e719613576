#include "jit/optimizer/graph/induction.h"

#include <algorithm>
#include <cstdlib>

namespace tamp::jit::optimizer {
namespace {

std::optional<Counter> counter_tested_in(const Loop& loop, Block& test, Node& phi, Node* step) {
  const Node& branch = *test.end;
  if (!branch.is(Opcode::Branch) || loop.contains(*test.successors[0]) == loop.contains(*test.successors[1]))
    return std::nullopt;
  const bool is_on_left = Sum::of(branch.left()).base == &phi;
  const Sum tested = Sum::of(branch.inputs[is_on_left ? 0 : 1]);
  if (tested.base != &phi || tested.offset != static_cast<int16_t>(tested.offset)) return std::nullopt;

  const bool stays_if_true = loop.contains(*test.successors[0]);
  const Test stays = stays_if_true ? branch.test : !branch.test;
  Counter counter{.phi = &phi,
                  .step = step,
                  .limit = branch.inputs[is_on_left ? 1 : 0],
                  .offset = tested.offset,
                  .test = &test,
                  .body = test.successors[stays_if_true ? 0 : 1]};
  if (stays.relation == Relation::Less) {
    counter.bound = stays.is_negated ? Counter::Bound::Inclusive : Counter::Bound::Exclusive;
    counter.ascends = is_on_left != stays.is_negated;
  } else if (stays == kNotEqual && step->is_constant() && (step->integer() == 1 || step->integer() == -1)) {
    counter.bound = Counter::Bound::Unequal;
    counter.ascends = step->integer() > 0;
  } else {
    return std::nullopt;
  }
  if (step->is_constant() && !step->facts.lies_within(counter.safe_steps())) return std::nullopt;
  return counter;
}

}  // namespace

Facts Counter::safe_starts() const {
  const Facts all = Facts::of(phi->kind);
  return Facts::between(all.low - std::min<int64_t>(offset, 0), all.high - std::max<int64_t>(offset, 0));
}

Facts Counter::safe_steps() const {
  constexpr int64_t kLongestStride = 1 << 30;
  return ascends ? Facts::between(1, kLongestStride) : Facts::between(-kLongestStride, -1);
}

// Both the counter and what is tested take one step past the last value.
Facts Counter::safe_limits(int64_t stride) const {
  const Facts all = Facts::of(phi->kind);
  const int64_t margin =
      stride - (bound == Bound::Inclusive ? 0 : 1) + std::max<int64_t>(-direction() * offset, 0);
  return ascends ? Facts::between(all.low, all.high - margin) : Facts::between(all.low + margin, all.high);
}

Node* step_of(const Loop& loop, const Node& phi) {
  const Node& next = *phi.right();
  if (!phi.is_integer() || !next.is(Opcode::Add) || (next.left() != &phi && next.right() != &phi))
    return nullptr;
  Node* step = next.left() == &phi ? next.right() : next.left();
  return loop.contains(*step) ? nullptr : step;
}

std::optional<Counter> counter_for(const Loop& loop, Node& phi) {
  Node* step = step_of(loop, phi);
  if (step == nullptr) return std::nullopt;
  std::optional<Counter> found;
  for (Block* block = &loop.latch(); block != &loop.preheader(); block = block->dominator) {
    const std::optional<Counter> earlier =
        block->loop == &loop ? counter_tested_in(loop, *block, phi, step) : std::nullopt;
    if (earlier && (!found || !loop.contains(*earlier->limit))) found = earlier;
  }
  return found;
}

std::optional<Counter> main_counter(const Loop& loop) {
  for (Node* phi : loop.header->phis) {
    if (const std::optional<Counter> counter = counter_for(loop, *phi);
        counter && !loop.contains(*counter->limit))
      return counter;
  }
  return std::nullopt;
}

FrameState* state_at_entry(const Loop& loop) {
  FrameState* state = own_copy(*poll_of(loop).state);
  for (Node*& value : state->values) {
    value = current(value);
    if (value->block == loop.header) value = current(value->left());
  }
  return state;
}

}  // namespace tamp::jit::optimizer
