#include "runtime/vm/thread_snapshot.h"

#include "runtime/object/class.h"
#include "runtime/object/method.h"
#include "runtime/vm/handshake.h"
#include "runtime/vm/monitors.h"
#include "runtime/vm/threads.h"

namespace tamp {
namespace {

ThreadSnapshot snapshot_of(Thread& thread, SnapshotOptions wanted) {
  ThreadSnapshot snapshot = {
      .thread = &thread, .status = thread.status, .awaited_monitor = thread.awaited_monitor};
  const Method* top = thread.top_frame->method;
  snapshot.is_in_native_code = top != nullptr && top->jni != nullptr;
  if (snapshot.awaited_monitor != nullptr) {
    Thread* owner = thread_with_lock_id(lock_owner(*snapshot.awaited_monitor));
    if (owner != &thread) snapshot.monitor_owner = owner;  // a stopped thread may just have been given it
  }
  for (StackWalk walk(thread); !walk.done() && snapshot.stack.size() < wanted.max_depth; walk.next()) {
    if (!walk->method->is_hidden && !walk->method->holder->is_hidden) snapshot.stack.push_back(*walk);
  }
  return snapshot;
}

}  // namespace

RootVector<ThreadSnapshot> take_snapshots(Thread& caller, std::span<Thread* const> targets,
                                          SnapshotOptions wanted) {
  RootVector<Thread*> present(targets.begin(), targets.end());
  std::erase(present, nullptr);
  const StoppedThreads stopped(caller, present);

  RootVector<ThreadSnapshot> snapshots;
  for (Thread* target : targets)
    snapshots.push_back(target != nullptr && target->is_listed ? snapshot_of(*target, wanted)
                                                               : ThreadSnapshot());
  return snapshots;
}

}  // namespace tamp
