// Finds the pairs of operations on bits that the processor has one instruction for.
#pragma once

#include "jit/optimizer/graph/node.h"

namespace tamp::jit::optimizer {

// The node's inputs must have had their turn. One that is no longer used stays in its block.
void match_bit_idiom(Node& node);

}  // namespace tamp::jit::optimizer
