// Moves the code on a side of a branch above that branch, where it runs on both ways.
//
// Lifting a guard is a guess: if it fails, the interpreter comes to the branch again, and the next
// compilation keeps the branch.
#pragma once

#include "jit/optimizer/graph/block_writer.h"

namespace tamp::jit::optimizer {

// The condition under which the block goes to that successor.
Condition condition_for(const Block& block, const Block& successor);
inline float miss_rate_of(const Block& block) { return static_cast<float>(block.end->misses_in_100) / 100; }

// For a block whose only predecessor ends in a branch. Its stores and anchors stay behind, so no load there
// may depend on one.
bool can_lift(const Graph& graph, const Block& side);
void lift(const Graph& graph, Block& side);
// What lifting adds to a run of the branch, in simple operations.
float cost_of_lifting(const Block& side);

}  // namespace tamp::jit::optimizer
