// Where values are when paths meet. The first path to reach a join, which is the likeliest, decides; the
// others move their values to suit it. A loop's header instead gives the registers to what the loop uses
// most.
#pragma once

#include "jit/optimizer/backend/registers.h"
#include "jit/x64/parallel_move.h"

namespace tamp::jit::optimizer {

// In each of these, `registers` are at the end of `from`.

// `saved_before` are the values that were in their cells before the paths parted.
Allocation allocation_at_join(Registers& registers, const Liveness& liveness, const Block& from,
                              const Block& join, const ValueSet& saved_before);
Allocation allocation_at_loop_header(Registers& registers, const Liveness& liveness, const Loop& loop);

ParallelMove moves_to(Registers& registers, const Liveness& liveness, const Block& from, const Block& to,
                      const Allocation& wanted);

}  // namespace tamp::jit::optimizer
