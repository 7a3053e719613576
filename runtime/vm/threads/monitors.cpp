// A monitor has no structure of its own, so it costs the same whatever has happened to it before. Its mutex
// is the lock word, its owner's lock stack counts the entries, and its waiters are listed under its address.
#include "runtime/vm/threads/monitors.h"

#include <immintrin.h>

#include "runtime/base/tuning.h"
#include "runtime/vm/threads/continuations.h"
#include "runtime/vm/threads/monitor_scheduler.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/wait_sets.h"
#include "runtime/vm/tool_events.h"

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

bool can_unmount(const Thread& thread) {
  return thread.continuation != nullptr && thread.continuation->is_virtual_thread &&
         monitor_scheduler != nullptr && why_pinned(thread) == Pinned::No &&
         monitor_scheduler->is_running(*thread.java_thread);
}

void acquire_lock_unmounted(Thread& thread, Object& object, CallerHolds holds) {
  const WaitSet sleepers = WaitSet::for_lock(object);
  thread.awaited_monitor = &object;
  Waiter waiter = {thread, /*is_unmounted=*/true};
  for (bool has_lock = false; !has_lock; sleepers.remove(waiter)) {
    sleepers.add(waiter);
    has_lock = (object.lock.fetch_or(kLocked | kHasSleepers) & kLocked) == 0;
    if (has_lock) continue;
    monitor_scheduler->prepare_to_block(*thread.java_thread);
    yield_to_resumer(thread, holds);
  }
  thread.awaited_monitor = nullptr;
}

// Having slept, the thread cannot tell whether others still do, so it takes the lock with that mark set.
void acquire_lock(Thread& thread, Object& object, CallerHolds holds) {
  if (spin_for_lock(object)) return;
  if (can_unmount(thread)) return acquire_lock_unmounted(thread, object, holds);
  const StatusScope blocked(thread, ThreadStatus::Blocked, &object);
  for (;;) {
    const uint32_t seen = object.lock.fetch_or(kLocked | kHasSleepers);
    if ((seen & kLocked) == 0) return;
    const OutsideJava outside(thread, holds);
    futex_wait(object.lock, seen | kHasSleepers);
  }
}

// The thread is in the object's wait set, and has its lock again afterwards.
void wait_unmounted(const Waiter& waiter, Object& object, jlong timeout_millis) {
  Thread& thread = waiter.thread;
  thread.awaited_monitor = &object;
  monitor_scheduler->prepare_to_wait(*thread.java_thread, timeout_millis);
  release_lock(object);
  yield_to_resumer(thread, CallerHolds::Nothing);
  acquire_lock(thread, object, CallerHolds::Nothing);
  thread.awaited_monitor = nullptr;
}

void wait_on_carrier(const Waiter& waiter, Object& object, jlong timeout_millis) {
  Thread& thread = waiter.thread;
  const bool is_timed = timeout_millis != 0;
  const StatusScope waiting(thread, is_timed ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting, &object);
  release_lock(object);
  sleep_until(
      thread, CallerHolds::Nothing, [&] { return waiter.is_notified || is_disturbed(thread); },
      is_timed ? Deadline::after_millis(timeout_millis) : Deadline());
  acquire_lock(thread, object, CallerHolds::Nothing);
}

// Says whether it has come.
bool wait_for_notification(Thread& thread, Object& object, jlong timeout_millis) {
  Waiter waiter = {thread, can_unmount(thread)};
  WaitSet::for_notification(object).add(waiter);
  (waiter.is_unmounted ? wait_unmounted : wait_on_carrier)(waiter, object, timeout_millis);
  if (!waiter.is_notified) WaitSet::for_notification(object).remove(waiter);
  return waiter.is_notified;
}

Result<void> notify(Thread& thread, Object& object, size_t most_waiters) {
  if (!holds_lock(thread, object)) return throw_not_owner(thread);
  for (Waiter* waiter = WaitSet::for_notification(object).take(most_waiters); waiter != nullptr;
       waiter = waiter->next) {
    if (!waiter->is_unmounted) set_status(waiter->thread, ThreadStatus::Blocked);
    waiter->is_notified = true;
    if (waiter->is_unmounted)
      monitor_scheduler->notify(*waiter->thread.java_thread);
    else
      wake(waiter->thread);
  }
  return {};
}

}  // namespace

void wake_lock_sleeper(Object& object) {
  if ((object.lock.fetch_and(~kHasSleepers) & kHasSleepers) == 0) return;
  futex_wake_one(object.lock);
  if (monitor_scheduler == nullptr) return;
  if (Object* sleeper = WaitSet::for_lock(object).take_first()) monitor_scheduler->unblock(*sleeper);
}

void monitor_enter(Thread& thread, Object& object, CallerHolds holds) {
  if (try_monitor_enter(thread, object)) return;
  if (holds_lock(thread, object)) return thread.locks.push(Entry::of(object, Entry::kReentry));
  ToolEvents* tools = tool_events;
  if (tools != nullptr && spin_for_lock(object)) return thread.locks.push(Entry::of(object));
  if (tools != nullptr) tools->monitor_contended(thread, object);
  acquire_lock(thread, object, holds);
  thread.locks.push(Entry::of(object));
  if (tools != nullptr) tools->monitor_acquired(thread, object);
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
  ToolEvents* tools = tool_events;
  if (tools != nullptr) tools->monitor_waiting(thread, object, timeout_millis);
  const bool is_notified = !is_disturbed(thread) && wait_for_notification(thread, object, timeout_millis);
  if (tools != nullptr) tools->monitor_waited(thread, object, !is_notified && !is_disturbed(thread));
  // A notified thread returns normally even if it was interrupted too, so the notification is not lost.
  return is_notified ? Result<void>() : throw_if_disturbed(thread);
}

Result<void> monitor_notify(Thread& thread, Object& object) { return notify(thread, object, 1); }
Result<void> monitor_notify_all(Thread& thread, Object& object) { return notify(thread, object, SIZE_MAX); }

void release_all_locks(Thread& thread) {
  while (!thread.locks.entries().empty()) (void)monitor_exit(thread, *thread.locks.entries().back().object());
}

}  // namespace tamp
