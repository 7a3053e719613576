// The invoke instructions: finding out which method a call reaches, and inlining it.
//
// A call may have several arms, one for each likely receiver and a real call for the rest.
#pragma once

#include "jit/optimizer/builder/parser.h"

namespace tamp::jit::optimizer {

// Each arm leads to `after`, with its result pushed.
void parse_call(Parser& p, Join& after);
// Once the arms have met.
void give_result_its_type(Parser& p);

}  // namespace tamp::jit::optimizer
