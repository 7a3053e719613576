// What boot's steps in java_threads.h need from the files beside it.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Thread;

Result<void> describe_references(Thread& thread);  // to the collector, before the first Reference exists
Result<void> fill_unsafe_constants(Thread& thread);
Result<void> start_signal_dispatcher(Thread& thread);

}  // namespace tamp
