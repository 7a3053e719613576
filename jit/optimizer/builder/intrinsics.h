// Library methods that come down to a few nodes, or to a constant.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// Gives the result or, for a method that has none, some node without a value. Null if it has built nothing,
// and the method must be called or inlined like any other.
Node* build_intrinsic(Parser& p, Method& callee, std::span<Node* const> arguments);

}  // namespace tamp::jit::optimizer
