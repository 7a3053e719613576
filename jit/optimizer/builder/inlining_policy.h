// Decides which calls the optimiser inlines, and says why. A callee's size is weighed against how often it is
// called and what its arguments promise, and the bar rises as the graph grows.
#pragma once

#include "jit/optimizer/builder/parser.h"
#include "jit/plan/inlining.h"

namespace tamp::jit::optimizer {

InlineDecision consider_inlining(Parser& p, Method& callee, std::span<Node* const> arguments,
                                 float frequency);

}  // namespace tamp::jit::optimizer
