// The monitor that every object has (JLS 17.1, 17.2).
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/object/lock_word.h"
#include "runtime/object/object.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

inline bool try_lock(Object& object) {
  return (object.lock.fetch_or(lock_word::kLocked) & lock_word::kLocked) == 0;
}

// For the thread that has just released a lock and found `kHasSleepers`.
void wake_lock_sleeper(Object& object);

inline void release_lock(Object& object) {
  if ((object.lock.fetch_sub(lock_word::kLocked) & lock_word::kHasSleepers) != 0) wake_lock_sleeper(object);
}

// The uncontended paths. They neither block nor throw; on false, call the full function.
inline bool try_monitor_enter(Thread& thread, Object& object) {
  if (thread.locks.top == thread.locks.end || !try_lock(object)) return false;
  *thread.locks.top++ = LockStack::Entry::of(object);
  return true;
}
inline bool try_monitor_exit(Thread& thread, Object& object) {
  if (thread.locks.top[-1] != LockStack::Entry::of(object)) return false;
  thread.locks.top--;
  release_lock(object);
  return true;
}

// May block, so the stack must be walkable.
void monitor_enter(Thread& thread, Object& object, CallerHolds holds = CallerHolds::Objects);
// The rest throw IllegalMonitorStateException unless the thread owns the monitor. An exception that was
// pending stays pending when `monitor_exit` succeeds.
Result<void> monitor_exit(Thread& thread, Object& object);
Result<void> monitor_wait(Thread& thread, Object& object, jlong timeout_millis);  // for Object.wait alone
Result<void> monitor_notify(Thread& thread, Object& object);
Result<void> monitor_notify_all(Thread& thread, Object& object);

// For a thread that ends. JNI, or bytecode that javac would not emit, can leave locks held.
void release_all_locks(Thread& thread);

// The thread is the caller's own, or is stopped. One that waits has let go of that monitor.
inline bool holds_lock(const Thread& thread, const Object& object) {
  return thread.awaited_monitor != &object && thread.locks.newest_for(object) != nullptr;
}

}  // namespace tamp
