// Tells the profiler what the optimiser could not do, in words that say what to change.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// For each allocation that is left, it names a use that needs the object's address.
void remark_on_escapes(Graph& graph);

// It says nothing about a loop that touches no array of primitives. `position` is that of its back edge.
void remark_on_scalar_loop(Graph& graph, const Loop& loop, const Position& position,
                           std::string_view obstacle, const std::string& advice);

}  // namespace tamp::jit::optimizer
