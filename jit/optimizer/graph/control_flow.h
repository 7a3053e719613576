// The order of a graph's blocks, with their dominators, loops and frequencies.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// For after any change to the edges. It drops the blocks that cannot be reached, joins those that only follow
// each other, and puts the likelier successor of each branch first.
void analyze_control_flow(Graph& graph);

// Ends the block with a jump to one of its successors, in place of a choice.
void keep_only_successor(Graph& graph, Block& block, int kept);

}  // namespace tamp::jit::optimizer
