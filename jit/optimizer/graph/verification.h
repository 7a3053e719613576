// Checks the invariants of a graph, under -Xjit:stress=graph.
#pragma once

#include <string>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// The first that does not hold; empty if all do.
std::string find_fault(const Graph& graph);

}  // namespace tamp::jit::optimizer
