// A new loop in front of a counted one, that does several of its iterations at a time for as long as all of
// them are sure to pass its test. The old loop then does the rest.
#pragma once

#include "jit/optimizer/graph/induction.h"

namespace tamp::jit::optimizer {

class LeadingLoop {
 public:
  // The counter is an int with a short constant step.
  LeadingLoop(Graph& graph, const Loop& loop, const Counter& counter, int iterations_at_once);

  // Its phis match those of the old loop.
  Block& header() const { return header_; }
  // These two end with a jump. The body has no successor yet, and the exit leads to the old loop.
  Block& body() const { return body_; }
  Block& exit() const { return exit_; }

  void close(Block& latch, std::span<Node* const> next_values);

 private:
  Block& header_ = Graph::new_block();
  Block& body_ = Graph::new_block();
  Block& exit_ = Graph::new_block();
};

}  // namespace tamp::jit::optimizer
