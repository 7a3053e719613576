// Stops threads without a signal. A thread in Java code stops itself at its next poll. One that is blocked or
// in native code is left alone, and is held only if it tries to come back. Invariant: there is one safepoint
// at a time, and no thread reaches one while it holds a lock of the VM.
#pragma once

#include "runtime/vm/threads/thread.h"

namespace tamp {

// While this lives, one platform thread or all of them stand still, and their stacks may be walked. The one
// may be the caller, or may have ended. The caller must not allocate, throw or run Java code meanwhile.
class Safepoint {
 public:
  [[gnu::always_inline]] explicit Safepoint(Thread& caller, CallerHolds holds = CallerHolds::Objects)
      : frames_(caller, holds) {
    begin(caller, nullptr);
  }
  [[gnu::always_inline]] Safepoint(Thread& caller, Thread& target) : frames_(caller, CallerHolds::Objects) {
    begin(caller, &target);
  }
  ~Safepoint();

 private:
  static void begin(Thread& caller, Thread* only_target);

  RuntimeFrames frames_;
};

// Says whether another thread had a safepoint under way. If so, that has ended now.
bool wait_for_other_safepoint(Thread& thread, CallerHolds holds);

// For a long loop in C++, and for polls. It throws nothing.
[[gnu::always_inline]] inline void stop_if_asked(Thread& thread, CallerHolds holds) {
  if (!thread.must_stop()) return;
  const OutsideJava outside(thread, holds);
}

// Makes the target's next check of either stack fail, so that it calls `Thread::poll`.
inline void request_poll(Thread& target) {
  target.stack_limit = UINTPTR_MAX;
  target.slot_limit = 0;
}

}  // namespace tamp
