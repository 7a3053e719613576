// How a thread sleeps until something happens to it: an interrupt, a permit, a notification, or its deadline.
// A continuation sleeps as its platform thread.
// Invariant: whoever makes it happen first records that, and then calls `wake`.
#pragma once

#include <algorithm>

#include "runtime/base/system/futex.h"
#include "runtime/base/tuning.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

// Offsets in a java.lang.Thread, set before the first one exists.
struct ThreadLayout {
  uint32_t holder = 0;  // of the object that has the status; 0 if that is the thread itself
  uint32_t status = 0;
  uint32_t interrupted = 0;
};
inline ThreadLayout thread_layout;

// Whether threads add up the time that they spend blocked and waiting.
inline std::atomic<bool> measures_waits = false;

void set_status(Thread& thread, ThreadStatus status);
// `thread.blocked` or `thread.waited`, with the wait that is under way.
WaitRecord up_to_now(Thread& thread, const WaitRecord& record);

// Shows a running thread as blocked or waiting, on `monitor` if that is not null.
class StatusScope {
 public:
  StatusScope(Thread& thread, ThreadStatus status, Object* monitor = nullptr);
  ~StatusScope();
  StatusScope(const StatusScope&) = delete;
  StatusScope& operator=(const StatusScope&) = delete;

 private:
  Thread& thread_;
};

void wake(Thread& thread);

// A thread whose last wait was short first yields for a while, which spares its waker a system call.
template <typename Condition>
void sleep_until(Thread& thread, CallerHolds holds, Condition has_happened, Deadline deadline = {}) {
  const OutsideJava outside(thread, holds);
  const Deadline soon = Deadline::after_nanos(tuning::kShortWaitNanos);
  bool& waits_briefly = thread.platform->waits_briefly;
  if (waits_briefly && yield_until(has_happened, {std::min(soon.nanos, deadline.nanos)})) return;
  std::atomic<uint32_t>& is_asleep = thread.platform->is_asleep;
  for (is_asleep = 1; !has_happened() && !deadline.has_passed(); is_asleep = 1)
    futex_wait(is_asleep, 1, deadline);
  is_asleep.store(0, std::memory_order_relaxed);
  waits_briefly = !soon.has_passed();
}

bool is_interrupt_pending(const Thread& thread);
void set_interrupt_pending(const Thread& thread, bool is_pending);

// Whether the thread has been interrupted or told to throw. That ends any sleep, wait or park.
bool is_disturbed(const Thread& thread);
// Throws what the thread has been told to, or else clears its interrupt and throws InterruptedException.
Result<void> throw_if_disturbed(Thread& thread, std::string_view message = {});

// For native methods, whose C++ frames hold no object.
Result<void> sleep(Thread& thread, Deadline deadline);

// LockSupport's pair. `park` may return for no reason.
void park(Thread& thread, ThreadStatus status, Deadline deadline);
void unpark(Thread& thread);

}  // namespace tamp
