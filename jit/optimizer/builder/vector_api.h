// The Vector API (jdk.incubator.vector). Each of its operations comes down to a method of VectorSupport,
// whose arguments say what to do and how wide, and end with Java code for doing it on arrays.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// Null if that Java code must run. The result is a box that escape analysis can remove: see `Layout`.
Node* build_vector_operation(Parser& p, const Method& callee, std::span<Node* const> arguments);

}  // namespace tamp::jit::optimizer
