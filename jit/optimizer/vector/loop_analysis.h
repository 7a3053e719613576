// Finds out whether the iterations of a loop can run side by side.
#pragma once

#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/graph/linear.h"

namespace tamp::jit::optimizer {

struct ParallelLoop {
  struct Access {
    Node* node;
    Linear index;
  };

  // A sum, an extreme or the like, whose terms may be taken in any order.
  struct Reduction {
    Node* phi;
    Opcode op;
  };

  Counter counter;
  ArenaVector<Node*> nodes;  // all that an iteration must do, in order, but for working out indices
  ArenaVector<Access> accesses;
  ArenaVector<Reduction> reductions;
  bool uses_counter = false;  // as a value
};

// Nothing unless it counts up by one, has no branch or check left, and passes nothing on but reductions.
// Whether its arrays overlap is still open.
std::optional<ParallelLoop> analyze_for_vectors(const Graph& graph, const Loop& loop);

}  // namespace tamp::jit::optimizer
