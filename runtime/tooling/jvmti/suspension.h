// Suspending and resuming threads for an agent.
#pragma once

#include "runtime/tooling/jvmti/functions.h"

namespace tamp::jvmti {

// For a virtual thread that starts.
void suspend_if_all_virtual_threads_are(Thread& thread);

}  // namespace tamp::jvmti
