// Asks for the data of both ways where a conditional move chooses what the next iteration tests. The
// processor ran ahead of the branch and met its cache misses early, but it must wait for the move.
//
//   node = key < node.key ? node.left : node.right;      gets      prefetch(node.left); prefetch(node.right);
#include <algorithm>
#include <array>

#include "jit/optimizer/graph/block_writer.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/passes.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// Computes values of the next iteration as they will be if the test of `choice` goes one way.
class Forecast {
 public:
  Forecast(Graph& graph, const Loop& loop, const Node& choice, bool holds)
      : writer_{graph, &loop.latch(), choice.position}, loop_(loop), choice_(choice), holds_(holds) {}

  // Null unless it takes only a little arithmetic.
  Node* next(Node* value, int steps = tuning::kMaxForecastSteps) {
    value = unrefined(value);
    if (!loop_.contains(*value)) return value;
    if (value->is(Phi) && value->block == loop_.header) return chosen(value->right());
    if (steps == 0 || !value->is_integer() || value->nature() != Nature::Pure) return nullptr;
    const bool halves = value->is(Divide) && value->right()->is_constant() && value->right()->bits == 2;
    if (!halves && (value->inputs.size() != 2 || !std::ranges::all_of(value->inputs, &Node::is_integer)))
      return nullptr;
    Node* left = next(value->left(), steps - 1);
    Node* right = next(value->right(), steps - 1);
    if (left == nullptr || right == nullptr) return nullptr;
    return halves ? writer_.compute(ShiftRight, left, writer_.graph.integer(Kind::Int, 1))
                  : writer_.add({.op = value->op, .kind = value->kind}, {left, right});
  }

 private:
  Node* chosen(Node* value) const {
    value = unrefined(value);
    const bool goes_with_choice = value->is(Select) && value->test == choice_.test &&
                                  value->left() == choice_.left() && value->right() == choice_.right();
    return goes_with_choice ? value->inputs[holds_ ? 2 : 3] : value;
  }

  const BlockWriter writer_;
  const Loop& loop_;
  const Node& choice_;
  const bool holds_;
};

// Neighbouring elements come by themselves.
bool try_to_prefetch(Graph& graph, const Loop& loop, const Node& choice, const Node& load) {
  const Place place = Place::of(graph, load);
  Forecast if_true(graph, loop, choice, true), if_false(graph, loop, choice, false);
  const std::array first = {if_true.next(place.object), if_true.next(place.index)};
  const std::array second = {if_false.next(place.object), if_false.next(place.index)};
  if (std::ranges::count(first, nullptr) + std::ranges::count(second, nullptr) != 0) return false;
  if (first[0] == second[0] && Sum::of(first[1]).base == Sum::of(second[1]).base) return false;
  const Node model{.op = Prefetch, .type = load.type, .bits = place.offset, .position = load.position};
  for (const auto& way : {first, second}) loop.latch().append(graph.create(model, way));
  return true;
}

// It looks for a load that `value` waits for.
bool prefetch_behind(Graph& graph, const Loop& loop, const Node& choice, const Node& value, int steps) {
  if (steps == 0 || !loop.contains(value) || value.is_proof()) return false;
  if (value.is(Phi) && value.block == loop.header) return false;
  if (is_load(value) && try_to_prefetch(graph, loop, choice, value)) return true;
  return std::ranges::any_of(value.inputs.first(std::min<size_t>(value.inputs.size(), 2)), [&](Node* input) {
    return prefetch_behind(graph, loop, choice, *unrefined(input), steps - 1);
  });
}

bool prefetch_in(Graph& graph, const Loop& loop) {
  return std::ranges::any_of(loop.header->phis, [&](const Node* phi) {
    const Node& choice = *unrefined(phi->right());
    return choice.is(Select) && prefetch_behind(graph, loop, choice, choice, tuning::kMaxForecastSteps + 1);
  });
}

}  // namespace

bool prefetch_both_ways(Graph& graph) {
  return std::ranges::count_if(graph.loops, [&](const Loop* loop) { return prefetch_in(graph, *loop); }) != 0;
}

}  // namespace tamp::jit::optimizer
