// The steps of boot that lie beside the natives which they prepare, in the order in which boot.cpp takes
// them.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Thread;

void watch_memory_pools();
Result<void> describe_references(Thread& thread);  // to the collector, before the first Reference exists
// Initialises ThreadGroup and Thread, and creates the system and main groups and the main thread's object.
Result<void> create_main_thread(Thread& thread);
Result<void> fill_unsafe_constants(Thread& thread);
Result<void> start_reference_threads(Thread& thread);  // the reference handler and the finalizer
Result<void> start_signal_dispatcher(Thread& thread);

}  // namespace tamp
