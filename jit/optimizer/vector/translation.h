// Writes the vector program for a loop whose iterations can run side by side.
#pragma once

#include "jit/optimizer/graph/vector_program.h"
#include "jit/optimizer/vector/loop_analysis.h"

namespace tamp::jit::optimizer {

struct Translation {
  VectorProgram program;
  // Of the VectorLoop. Those that change from run to run are null: the count, the first index of each stream,
  // and the counter.
  ArenaVector<Node*> inputs;
  ArenaVector<const Linear*> first_indices;  // by stream
  int counter_input = -1;
};

// Nothing if the processor lacks an instruction, or there are too few registers.
std::optional<Translation> translate_to_vectors(Graph& graph, const ParallelLoop& loop);

}  // namespace tamp::jit::optimizer
