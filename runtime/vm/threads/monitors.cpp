// A monitor has no structure of its own, so it costs the same whatever has happened to it before. Its mutex
// is the lock word, its owner's lock stack counts the entries, and its waiters are listed under its address.
#include "runtime/vm/threads/monitors.h"

#include <immintrin.h>

#include "runtime/base/tuning.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/wait_sets.h"

namespace tamp {
namespace {

using Entry = LockStack::Entry;
using lock_word::kLocked, lock_word::kHasSleepers;

Thrown throw_not_owner(Thread& thread) {
  return thread.raise(JavaError::IllegalMonitorState, "current thread is not owner");
}

// Each look takes the lock's cache line from its owner, so they come ever more rarely.
bool spin_for_lock(Object& object) {
  for (int pauses = 1; pauses <= tuning::kLockSpins; pauses *= 4) {
    if ((object.lock.load(std::memory_order_relaxed) & kLocked) == 0 && try_lock(object)) return true;
    for (int i = 0; i < pauses; i++) _mm_pause();
  }
  return false;
}

// Having slept, the thread cannot tell whether others still do, so it takes the lock with that mark set.
void acquire_lock(Thread& thread, Object& object, CallerHolds holds) {
  if (spin_for_lock(object)) return;
  const StatusScope blocked(thread, ThreadStatus::Blocked, &object);
  for (;;) {
    const uint32_t seen = object.lock.fetch_or(kLocked | kHasSleepers);
    if ((seen & kLocked) == 0) return;
    const OutsideJava outside(thread, holds);
    futex_wait(object.lock, seen | kHasSleepers);
  }
}

Result<void> notify(Thread& thread, Object& object, size_t most_waiters) {
  if (!holds_lock(thread, object)) return throw_not_owner(thread);
  for (Thread* next = take_waiters(object, most_waiters); next != nullptr;) {
    Thread& waiter = *std::exchange(next, next->next_waiter);
    set_status(waiter, ThreadStatus::Blocked);
    waiter.is_notified = true;
    wake(waiter);
  }
  return {};
}

}  // namespace

void wake_lock_sleeper(Object& object) {
  if ((object.lock.fetch_and(~kHasSleepers) & kHasSleepers) != 0) futex_wake_one(object.lock);
}

void monitor_enter(Thread& thread, Object& object, CallerHolds holds) {
  if (try_monitor_enter(thread, object)) return;
  if (holds_lock(thread, object)) return thread.locks.push(Entry::of(object, Entry::kReentry));
  acquire_lock(thread, object, holds);
  thread.locks.push(Entry::of(object));
}

Result<void> monitor_exit(Thread& thread, Object& object) {
  Entry* entry = thread.locks.newest_for(object);
  if (entry == nullptr) return throw_not_owner(thread);
  if (!entry->has(Entry::kReentry)) release_lock(object);
  thread.locks.erase(entry);
  return {};
}

Result<void> monitor_wait(Thread& thread, Object& object, jlong timeout_millis) {
  if (timeout_millis < 0) return thread.raise(JavaError::IllegalArgument, "timeout value is negative");
  if (!holds_lock(thread, object)) return throw_not_owner(thread);
  TRY(throw_if_disturbed(thread));
  {
    const bool is_timed = timeout_millis != 0;
    const StatusScope waiting(thread, is_timed ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting, &object);
    thread.is_notified = false;
    add_waiter(object, thread);
    release_lock(object);
    sleep_until(
        thread, CallerHolds::Nothing, [&] { return thread.is_notified || is_disturbed(thread); },
        is_timed ? Deadline::after_millis(timeout_millis) : Deadline());
    acquire_lock(thread, object, CallerHolds::Nothing);
  }
  // A notified thread returns normally even if it was interrupted too, so the notification is not lost.
  if (thread.is_notified) return {};
  remove_waiter(object, thread);
  return throw_if_disturbed(thread);
}

Result<void> monitor_notify(Thread& thread, Object& object) { return notify(thread, object, 1); }
Result<void> monitor_notify_all(Thread& thread, Object& object) { return notify(thread, object, SIZE_MAX); }

void release_all_locks(Thread& thread) {
  while (!thread.locks.entries().empty()) (void)monitor_exit(thread, *thread.locks.entries().back().object());
}

}  // namespace tamp
