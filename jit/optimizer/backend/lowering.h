// Brings a graph close to the machine, once no node will move any more: proofs go, allocation and
// initialisation part, constants join addresses, and loads take over null checks.
#pragma once

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

void lower(Graph& graph);

}  // namespace tamp::jit::optimizer
