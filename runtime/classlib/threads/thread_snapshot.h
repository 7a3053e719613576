// What threads were doing at one moment, for stack traces, thread dumps and the management beans.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/heap/roots.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

struct HeldMonitor {
  Object* object;
  int depth;  // of the activation that locked it; -1 if that is hidden, or JNI did
};

struct ThreadSnapshot {
  Thread* thread = nullptr;  // null if it was not alive
  ThreadStatus status = ThreadStatus::Terminated;
  bool is_in_native_code = false;
  Object* awaited_monitor = nullptr;
  Thread* monitor_owner = nullptr;  // of that monitor
  // Of a carrier, which counts as waiting for the virtual thread that it runs.
  Object* carried = nullptr;
  RootVector<Activation> carried_stack;
  WaitRecord blocked, waited;
  RootVector<Activation> stack;  // innermost first, without the frames that traces hide
  RootVector<HeldMonitor> held_monitors;
};

struct SnapshotOptions {
  size_t max_depth = SIZE_MAX;
  bool finds_held_monitors = false;
};

// One for each of `targets`, which may include null, the caller and threads that have ended.
RootVector<ThreadSnapshot> take_snapshots(Thread& caller, std::span<Thread* const> targets,
                                          SnapshotOptions wanted);

// For these the thread is stopped. This snapshot lacks the owner of the awaited monitor.
ThreadSnapshot snapshot_of(Thread& thread, SnapshotOptions wanted);
RootVector<HeldMonitor> held_monitors(const Thread& thread,
                                      bool (*is_hidden)(const Method&));  // innermost first
RootVector<Activation> visible_activations(const Thread& thread, size_t most);

}  // namespace tamp
