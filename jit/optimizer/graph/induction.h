// The variables that step through a loop, and the tests that bound them.
#pragma once

#include <optional>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// for (phi = start; phi + offset < limit; phi += step), or the same downwards.
struct Counter {
  enum class Bound : uint8_t {
    Exclusive,
    Inclusive,
    Unequal,  // the loop goes on while `phi + offset != limit`, and the step is 1 or -1
  };

  Node* phi;
  Node* step;  // the loop does not change it
  Node* limit;
  int64_t offset;
  Bound bound;
  bool ascends;
  Block* test;  // it ends with the test, and every iteration passes it
  Block* body;  // where the test leads while the loop goes on

  Node* start() const { return phi->left(); }
  int direction() const { return ascends ? 1 : -1; }
  // What to add to the limit for the furthest value that `phi` can have in the body.
  int64_t last_from_limit() const { return (bound == Bound::Inclusive ? 0 : -direction()) - offset; }

  // The counter moves only one way, and never wraps round, if its parts lie within these.
  Facts safe_starts() const;
  Facts safe_steps() const;
  // For steps up to this size.
  Facts safe_limits(int64_t stride) const;
};

// What a phi of the loop's header gains in each iteration; null unless that is always the same.
Node* step_of(const Loop& loop, const Node& phi);

// Its limit may change within the loop.
std::optional<Counter> counter_for(const Loop& loop, Node& phi);
// The first whose limit does not.
std::optional<Counter> main_counter(const Loop& loop);

// The state of the loop's first iteration, for a guard in its preheader.
FrameState* state_at_entry(const Loop& loop);
// The loops that the vectoriser makes have none.
inline bool has_poll(const Loop& loop) {
  return !loop.header->nodes.empty() && loop.header->nodes.front()->is(Opcode::Poll);
}
inline Node& poll_of(const Loop& loop) { return *loop.header->nodes.front(); }

}  // namespace tamp::jit::optimizer
