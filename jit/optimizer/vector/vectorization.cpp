// Puts a vector loop in front of a loop whose iterations can run side by side. The old loop does the last few
// iterations, or all of them if its arrays turn out to overlap.
//
//   for (; i < n; i++) a[i] = b[i] * k;
//   becomes
//   for (; i < n - 15; i += count) { count = min(n - i, 16384) & -16; a[i..i + count) = b[i..i + count) * k;
//   } for (; i < n; i++) a[i] = b[i] * k;
//
// The limit on the count is what lets the new loop poll in time.
#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/folding.h"
#include "jit/optimizer/graph/leading_loop.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/passes/innermost_loops.h"
#include "jit/optimizer/vector/translation.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// Appends arithmetic on ints to a block.
struct IntCode {
  Graph& graph;
  Block& block;
  const Position* position;

  Node* number(int64_t value) const { return graph.integer(Kind::Int, value); }
  Node* compute(Opcode op, std::initializer_list<Node*> inputs, Test test = {}) const {
    return append_folded(graph, block, {.op = op, .kind = Kind::Int, .test = test, .position = position},
                         inputs);
  }
  Node* evaluate(const Linear& index, Node* counter) const {
    for (const auto [term, factor] : index.terms) {
      Node* value = term->kind == Kind::Int ? term : compute(Convert, {term});
      counter = compute(Add, {counter, compute(Multiply, {value, number(factor)})});
    }
    return compute(Add, {counter, number(index.constant)});
  }
};

// All the lanes of one access come before those of the next. That changes the result only if the later access
// is a little further along the same array. Gives the limit, or else one at which no vector loop runs; null
// if that is certain.
Node* limit_unless_overlapping(const IntCode& code, const ParallelLoop& loop, int lanes) {
  Node* limit = loop.counter.limit;
  for (auto earlier = loop.accesses.begin(); earlier != loop.accesses.end(); ++earlier) {
    for (auto later = earlier + 1; later != loop.accesses.end(); ++later) {
      Address first = Address::of(*earlier->node), second = Address::of(*later->node);
      first.index = second.index;
      if ((is_load(*earlier->node) && is_load(*later->node)) || !first.may_alias(second)) continue;
      Node* distance = code.number(later->index.constant - earlier->index.constant);
      if (earlier->index.terms != later->index.terms)
        distance = code.compute(Subtract, {code.evaluate(later->index, code.number(0)),
                                           code.evaluate(earlier->index, code.number(0))});
      Node* less_one = code.compute(Add, {distance, code.number(-1)});
      Node* if_same_array =
          code.compute(Select, {less_one, code.number(lanes - 1), code.number(INT32_MIN), limit}, kBelow);
      limit = code.compute(Select, {first.base, second.base, if_same_array, limit}, kEqual);
    }
  }
  return limit == code.number(INT32_MIN) ? nullptr : limit;
}

bool vectorize(Graph& graph, const Loop& loop) {
  if (loop.iterations < tuning::kIterationsBeforeCopying) return false;
  const std::optional<ParallelLoop> parallel = analyze_for_vectors(graph, loop);
  std::optional<Translation> translation = parallel ? translate_to_vectors(graph, *parallel) : std::nullopt;
  if (!translation) return false;
  const int lanes = translation->program.lanes;
  const Position* position = parallel->accesses.back().node->position;
  Counter counter = parallel->counter;
  counter.limit = limit_unless_overlapping({graph, loop.preheader(), position}, *parallel, lanes);
  if (counter.limit == nullptr) return false;

  LeadingLoop leader(graph, loop, counter, lanes);
  const IntCode code{graph, leader.body(), position};
  const Node& test = *leader.header().end;
  Node* left =
      code.compute(Add, {code.compute(Subtract, {test.right(), test.left()}), code.number(lanes - 1)});
  Node* count = code.compute(
      And,
      {code.compute(Min, {left, code.number(tuning::kVectorIterationsBetweenPolls)}), code.number(-lanes)});
  ArenaVector<Node*>& inputs = translation->inputs;
  inputs[VectorProgram::kCountInput] = count;
  if (translation->counter_input >= 0) inputs[translation->counter_input] = counter.start();
  for (size_t i = 0; i < translation->first_indices.size(); i++)
    inputs[translation->program.streams[i].index_input] =
        code.evaluate(*translation->first_indices[i], counter.start());
  leader.body().append(graph.create(
      {.op = VectorLoop, .bits = bits_of(arena().create(translation->program)), .position = position},
      inputs));

  ArenaVector<Node*> next_values;
  auto reduction = parallel->reductions.begin();
  for (const Node* phi : loop.header->phis) {
    if (phi == counter.phi) {
      next_values.push_back(code.compute(Add, {phi->left(), count}));
      continue;
    }
    const auto number = static_cast<uint64_t>(reduction - parallel->reductions.begin());
    Node* part = leader.body().append(graph.create({.op = VectorResult, .kind = phi->kind, .bits = number}));
    next_values.push_back(
        leader.body().append(graph.create({.op = reduction++->op, .kind = phi->kind}, {phi->left(), part})));
  }
  leader.close(leader.body(), next_values);
  analyze_control_flow(graph);
  return true;
}

}  // namespace

bool vectorize_loops(Graph& graph) { return change_innermost_loops(graph, vectorize); }

}  // namespace tamp::jit::optimizer
