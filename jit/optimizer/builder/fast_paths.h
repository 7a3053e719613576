// The usual cases of some library methods that are otherwise calls to C++.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// A FastPath node, which stands for the whole call. Null if it has built nothing.
Node* build_fast_path(Parser& p, Method& callee, std::span<Node* const> arguments);

// The usual case leads to `after`, with its result pushed. Any other goes on, to the call.
void try_fast_path(Parser& p, Method& callee, std::span<Node* const> arguments, Join& after);

}  // namespace tamp::jit::optimizer
