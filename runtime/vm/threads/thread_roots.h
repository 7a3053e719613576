// Finds what a stopped thread keeps alive.
#pragma once

#include "runtime/vm/threads/thread.h"

namespace tamp {

// At a safepoint. For a thread that has stayed outside Java since the last call, this costs nothing.
const RootSet& current_roots(Thread& thread);

}  // namespace tamp
