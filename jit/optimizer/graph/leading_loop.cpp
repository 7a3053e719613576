#include "jit/optimizer/graph/leading_loop.h"

#include <algorithm>

#include "jit/optimizer/graph/folding.h"

namespace tamp::jit::optimizer {
namespace {

// The tested value must stay short of this for the last of the iterations to pass. It is computed in 64 bits,
// so a limit near the end of the ints only keeps the new loop from running.
Node* nearer_limit(Graph& graph, Block& preheader, const Counter& counter, int iterations_at_once) {
  const auto compute = [&](Opcode op, Kind kind, std::initializer_list<Node*> inputs) {
    return append_folded(graph, preheader, {.op = op, .kind = kind, .position = counter.test->end->position},
                         inputs);
  };
  const int64_t ahead = (iterations_at_once - 1) * counter.step->integer() -
                        (counter.bound == Counter::Bound::Inclusive ? counter.direction() : 0);
  if (const Facts& limit = counter.limit->facts;
      limit.low - ahead >= INT32_MIN && limit.high - ahead <= INT32_MAX)
    return compute(Opcode::Add, Kind::Int, {counter.limit, graph.integer(Kind::Int, -ahead)});
  Node* limit =
      compute(Opcode::Add, Kind::Long,
              {compute(Opcode::Convert, Kind::Long, {counter.limit}), graph.integer(Kind::Long, -ahead)});
  Node* end = graph.integer(Kind::Long, counter.ascends ? INT32_MIN : INT32_MAX);
  return compute(Opcode::Convert, Kind::Int,
                 {compute(counter.ascends ? Opcode::Max : Opcode::Min, Kind::Long, {limit, end})});
}

}  // namespace

LeadingLoop::LeadingLoop(Graph& graph, const Loop& loop, const Counter& counter, int iterations_at_once) {
  Block& old_header = *loop.header;
  Block& preheader = loop.preheader();
  Node* limit = nearer_limit(graph, preheader, counter, iterations_at_once);
  preheader.successors.clear();
  preheader.add_successor(header_);
  for (Node* old : old_header.phis) {
    Node* const inputs[] = {old->left(), old->left()};
    old->inputs[0] = graph.add_phi(header_, old->kind, inputs);
    old->left()->facts = old->facts;
  }

  const Node& poll = poll_of(loop);
  header_.append(graph.create({.op = Opcode::Poll,
                               .reason = ExitReason::AtPoll,
                               .state = state_at_entry(loop),
                               .position = poll.position}));
  const Node model{.op = Opcode::Add, .kind = Kind::Int, .position = counter.test->end->position};
  Node* tested =
      append_folded(graph, header_, model, {counter.start(), graph.integer(Kind::Int, counter.offset)});
  header_.finish(graph.create({.op = Opcode::Branch, .test = kLess, .position = model.position},
                              {counter.ascends ? tested : limit, counter.ascends ? limit : tested}),
                 {&body_, &exit_});
  body_.finish(graph.create({.op = Opcode::Jump}));
  exit_.finish(graph.create({.op = Opcode::Jump}));
  exit_.successors = {&old_header};
  old_header.predecessors.front() = &exit_;

  const auto at_once = static_cast<float>(iterations_at_once);
  exit_.chance = std::min(at_once / loop.iterations, 0.25F);
  body_.chance = 1 - exit_.chance;
  for (Block* successor : counter.test->successors)
    successor->chance = successor == counter.body ? 0.6F : 0.4F;
}

void LeadingLoop::close(Block& latch, std::span<Node* const> next_values) {
  latch.add_successor(header_);
  for (size_t i = 0; i < next_values.size(); i++) header_.phis[i]->inputs[1] = next_values[i];
}

}  // namespace tamp::jit::optimizer
