// Gives a loop a path that does many of its iterations at once, and that it tries again and again:
//
//   for (;;) {
//     poll;
//     if (the entry's tests pass) {
//       while (count - done >= 4 * lanes) four rounds;
//       while (count - done > 1) a partial round;
//       bring the variables up to date;
//     }
//     do the loop's own test and body; while (--wait >= 0);
//   }
//
// So the loop's own code does whatever lanes cannot: the last iterations, an exit, an exception, a rare path.
// `wait` keeps it from trying again too soon after a try that has not paid.
#pragma once

#include "jit/optimizer/vector/loop_plan.h"

namespace tamp::jit::optimizer {

// False if the processor lacks an instruction. The graph is then as it was.
// If `guess` is not null, a guard blames it when the runs keep ending early.
bool add_vector_path(Graph& graph, const Loop& loop, const LoopPlan& plan, const Position* guess);

}  // namespace tamp::jit::optimizer
