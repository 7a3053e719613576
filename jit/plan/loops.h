// Finds a method's loops, and reshapes the innermost ones by copying blocks.
//
// *Rotating* repeats the test of `while (test) body` at the bottom, so that an iteration takes one jump.
// *Peeling* puts a copy of the first iteration in front. The checks and loads that do not change then happen
// in that copy, and the loop proper finds them already done.
#pragma once

#include <optional>

#include "jit/plan/flow_graph.h"
#include "runtime/meta/profile.h"

namespace tamp::jit {

// Fills in `FlowGraph::loops`. The blocks are in order, before and after.
void plan_loops(FlowGraph& graph);

// How often the loop has gone round for each time that it has ended at its bottom test, if the profile says.
std::optional<float> repeats_per_run(const FlowGraph& graph, const Loop& loop, const MethodProfile& profile);

}  // namespace tamp::jit
