// Keeps a long shortcut from holding up a safepoint. A shortcut has no frame and cannot poll, so it declines
// work on much data, and is then run again while its thread is outside Java. One that follows references or
// allocates asks instead to be run again inside Java, with a stack that can be walked.
#pragma once

#include <optional>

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

// For a shortcut that has changed nothing yet. If this gives null, it must decline. Otherwise it may do what
// a native method may, except throw.
inline Thread* ask_for_safepoints() {
  Thread& thread = Thread::current();
  if (thread.long_shortcut == LongShortcut::HasSafepoints) return &thread;
  thread.long_shortcut = LongShortcut::WantsSafepoints;
  return nullptr;
}

// Runs `work`, which touches only primitive data, and does so outside Java if that is much. If this says no,
// the shortcut must decline.
template <typename Work>
[[gnu::always_inline]] inline bool run_in_bulk(size_t bytes, Work work) {
  if (bytes <= tuning::kBytesBetweenPolls) [[likely]] {
    work();
    return true;
  }
  Thread* thread = ask_for_safepoints();
  if (thread == nullptr) return false;
  const OutsideJava outside(*thread);
  work();
  return true;
}

// For a shortcut that has been given safepoints. If `allocate` fails it declines, and the Java code throws.
template <typename Allocate>
auto allocate_or_decline(Thread& thread, Allocate allocate) {
  thread.long_shortcut = LongShortcut::None;  // making an OutOfMemoryError runs Java code, and its shortcuts
  const auto result = allocate();
  thread.long_shortcut = LongShortcut::HasSafepoints;
  thread.take_exception();
  return result.ok() ? std::optional(result.value()) : std::nullopt;
}

ShortcutResult run_long_shortcut(Thread& thread, const Method& method, const Slot* arguments);

// The stack must be walkable.
inline ShortcutResult run_shortcut(Thread& thread, const Method& method, const Slot* arguments) {
  const ShortcutResult result = method.shortcut(arguments);
  if (result.is_done || thread.long_shortcut == LongShortcut::None) return result;
  return run_long_shortcut(thread, method, arguments);
}

}  // namespace tamp
