// Finds what a stopped thread keeps alive.
#pragma once

#include "runtime/heap/participants.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

void add_present_roots(const Thread& thread, RootSet& roots);
// The stack of a thread that has stayed outside Java since the last call is not walked again.
void add_thread_roots(Thread& thread, RootSet& roots, heap::Reach reach);

}  // namespace tamp
