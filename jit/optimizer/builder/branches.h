// The bytecodes that compare, branch, switch and return. A way that has never been taken becomes a guard.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

void parse_branch(Parser& p);
// These two take in the branch that usually follows them.
void parse_comparison(Parser& p);
void parse_instance_of(Parser& p);
void parse_switch(Parser& p);
void parse_return(Parser& p);

// Whether the profile says that the branch at `bci` always goes one way: then, whether that is taken.
std::optional<bool> only_way_taken(MethodProfile& profile, int bci);

}  // namespace tamp::jit::optimizer
