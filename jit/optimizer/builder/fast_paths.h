// The usual cases of some library methods that are otherwise calls to C++.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// The usual case leads to `after`, with its result pushed. Any other goes on, to the call.
void try_fast_path(Parser& p, const Method& callee, std::span<Node* const> arguments, Join& after);

}  // namespace tamp::jit::optimizer
