// Gives the StringBuilder of one expression the room that it is likely to need, so that it need not grow.
//
//   new StringBuilder().append("name: ").append(name).append(", age: ").append(age).toString()
//
// is how javac compiles `+` for Java 8. Nothing can ask such a builder for its capacity.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// The constructor to call instead, for which it has added an argument. Null if `callee` stays.
Method* presized_constructor(Parser& p, const Method& callee, ArenaVector<Node*>& arguments);

}  // namespace tamp::jit::optimizer
