// What one thread can ask of another, besides a safepoint. The target serves it at its next poll.
#pragma once

#include "runtime/vm/threads/thread.h"

namespace tamp {

void throw_asynchronously(Thread& target, Object& throwable);

// A thread that is outside Java is held when it comes back.
void suspend(Thread& target);
void resume(Thread& target);
void wait_while_suspended(Thread& thread);  // it is the present one, and outside Java

// A poll for where an exception may be pending. It checks no stack, and keeps that exception unless an
// asynchronous one takes its place.
void serve_requests(Thread& thread, CallerHolds holds = CallerHolds::Objects);

// For a signal handler: makes the current thread throw InternalError at its next poll.
void throw_memory_fault_later();
bool is_memory_fault_pending();

}  // namespace tamp
