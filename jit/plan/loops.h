// Finds a method's loops, and reshapes the innermost ones by copying blocks.
//
// *Rotating* repeats the test of `while (test) body` at the bottom, so that an iteration takes one jump.
// *Peeling* puts a copy of the first iteration in front. The checks and loads that do not change then happen
// in that copy, and the loop proper finds them already done.
#pragma once

#include "jit/plan/flow_graph.h"

namespace tamp::jit {

// Fills in `FlowGraph::loops`. The blocks are in order, before and after.
void plan_loops(FlowGraph& graph);

}  // namespace tamp::jit
