// Turns a lowered graph into machine code, in one walk over its blocks.
#pragma once

#include "jit/optimizer/graph/graph.h"
#include "jit/x64/compilation.h"

namespace tamp::jit::optimizer {

Compilation generate_code(const Graph& graph, CompiledCode& code, std::span<const CallDecision> decisions);

}  // namespace tamp::jit::optimizer
