// Starts, lists and ends threads. runtime/classlib/threads/java_threads.h ties them to their java.lang.Thread
// objects. Invariant: a thread is in the list from before it can touch an object until after it last does.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/heap/roots.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

// Makes the calling system thread a Thread: inside Java, a daemon, with a boundary frame and no object yet.
// The first call also sets up the heap. Null if there is no memory.
Thread* attach_current_thread();
// The thread is inside Java, and has no Java frames left.
void detach_current_thread();

// A Thread that `start_thread` will run; null if there is no memory. `stack_bytes` is as for -Xss.
Thread* create_thread(size_t stack_bytes);
// Runs `body` on a new system thread, attached. If the system refuses, it discards `thread` and returns
// false.
bool start_thread(Thread& thread, void (*body)(Thread&));
// Both at once, for a thread that runs no Java code. It takes no signal that is sent to the process.
bool start_vm_thread(size_t stack_bytes, void (*body)(Thread&));

// Between these two calls a thread is one of the program's: it is in `live_threads` and `thread_counts` and,
// unless it is a daemon, keeps the VM running.
void count_as_started(Thread& thread, bool is_daemon);
void count_as_ended(Thread& thread);

RootVector<Thread*> live_threads();      // oldest first
std::vector<Thread*> threads_in_java();  // for the thread that has begun a safepoint

// At a safepoint of all threads.
std::vector<Thread*> stopped_threads();

// Returns when no thread but the caller keeps the VM running.
void wait_for_non_daemon_threads(Thread& thread);

struct ThreadCounts {
  int64_t started;
  int live, daemons, peak;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();

}  // namespace tamp
