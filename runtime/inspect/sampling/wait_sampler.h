// Samples wall time in rounds. Each is a safepoint, so no signal disturbs a thread that waits.
#pragma once

#include "runtime/inspect/recording.h"

namespace tamp::inspect {

// At a safepoint of all threads. The round stands for so much time.
// Unless waits are wanted, it takes only the threads that are blocked.
void sample_waits(int64_t nanos, Recording& recording);

}  // namespace tamp::inspect
