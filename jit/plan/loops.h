// Finds a method's loops, and may *rotate* the innermost ones: that repeats the test of `while (test) body`
// at the bottom, so that an iteration takes one jump.
#pragma once

#include "jit/plan/flow_graph.h"

namespace tamp::jit {

// Fills in `FlowGraph::loops`. The blocks are in order, before and after.
void plan_loops(FlowGraph& graph, LoopShape shape);

}  // namespace tamp::jit
