// Keeps a long shortcut from holding up a safepoint. A shortcut has no frame and cannot poll, so it declines
// work on much data, and is then run again while its thread is outside Java.
#pragma once

#include "runtime/base/tuning.h"
#include "runtime/meta/method.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

// For a shortcut that works on primitive data in its arguments, before it changes anything. If this says so,
// it must decline.
inline bool is_too_long_for_java(size_t bytes) {
  if (bytes <= tuning::kBytesBetweenPolls) [[likely]]
    return false;
  Thread& thread = Thread::current();
  if (thread.long_shortcut == LongShortcut::Running) return false;
  thread.long_shortcut = LongShortcut::Wanted;
  return true;
}

ShortcutResult run_long_shortcut(Thread& thread, const Method& method, const Slot* arguments);

// The stack must be walkable.
inline ShortcutResult run_shortcut(Thread& thread, const Method& method, const Slot* arguments) {
  const ShortcutResult result = method.shortcut(arguments);
  if (result.is_done || thread.long_shortcut != LongShortcut::Wanted) return result;
  return run_long_shortcut(thread, method, arguments);
}

}  // namespace tamp
