#include "runtime/classlib/threads/thread_snapshot.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/meta/method.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

// A synchronized block has a handler that starts with aload and monitorexit. Some compilers, such as javac,
// store the exception first.
bool guards_synchronized_block(const Method& method, const ExceptionHandler& handler) {
  Bytecode load = decode(method.code, handler.target);
  if (load.op == Op::astore) load = decode(method.code, load.next_bci);
  return load.op == Op::aload && decode(method.code, load.next_bci).op == Op::monitorexit;
}

int count_locks(const Activation& activation) {
  const Method& method = *activation.method;
  int count = method.flags.is_synchronized() ? 1 : 0;
  for (const ExceptionHandler& handler : method.handlers) {
    if (handler.covers(activation.bci) && guards_synchronized_block(method, handler)) count++;
  }
  return count;
}

std::unordered_map<const Object*, Thread*> find_lock_owners() {
  std::unordered_map<const Object*, Thread*> owners;
  for (Thread* thread : stopped_threads()) {
    for (const LockStack::Entry entry : thread->locks.entries())
      if (entry.object() != thread->awaited_monitor) owners[entry.object()] = thread;
  }
  return owners;
}

}  // namespace

ThreadSnapshot snapshot_of(Thread& thread, SnapshotOptions wanted) {
  ThreadSnapshot snapshot = {.thread = &thread,
                             .status = thread.status,
                             .awaited_monitor = thread.awaited_monitor,
                             .blocked = up_to_now(thread, thread.blocked),
                             .waited = up_to_now(thread, thread.waited)};
  const Method* top = thread.top_frame->method;
  snapshot.is_in_native_code = top != nullptr && top->jni != nullptr;
  snapshot.stack = visible_activations(thread, wanted.max_depth);
  if (const Thread* running = thread.running; running != &thread && running->java_thread != thread.object) {
    snapshot.status = ThreadStatus::Waiting;
    snapshot.carried = running->java_thread;
    snapshot.carried_stack = visible_activations(*running, wanted.max_depth);
  }
  if (wanted.finds_held_monitors) snapshot.held_monitors = held_monitors(thread, is_hidden_from_traces);
  std::erase_if(snapshot.held_monitors,
                [&](const HeldMonitor& held) { return held.depth >= std::ssize(snapshot.stack); });
  return snapshot;
}

// The lock stack does not say which frame has taken a lock, which would slow every lock down. But it has the
// order of the frames, and their bytecode says how many each has.
RootVector<HeldMonitor> held_monitors(const Thread& thread, bool (*is_hidden)(const Method&)) {
  std::vector<int> depths;  // one for each lock of a frame, innermost first
  int shown = 0;
  for (StackWalk walk(thread); !walk.done(); walk.next())
    depths.insert(depths.end(), count_locks(*walk), is_hidden(*walk->method) ? -1 : shown++);
  RootVector<HeldMonitor> held;
  for (const LockStack::Entry entry : thread.locks.entries()) {
    int depth = -1;
    if (!entry.has(LockStack::Entry::kByJni) && !depths.empty()) {
      depth = depths.back();
      depths.pop_back();
    }
    if (entry.object() != thread.awaited_monitor) held.push_back({entry.object(), depth});
  }
  std::ranges::reverse(held);
  std::stable_partition(held.begin(), held.end(), [](const HeldMonitor& one) { return one.depth >= 0; });
  return held;
}

RootVector<Activation> visible_activations(const Thread& thread, size_t most) {
  RootVector<Activation> stack;
  for (StackWalk walk(thread); !walk.done() && stack.size() < most; walk.next())
    if (!is_hidden_from_traces(*walk->method)) stack.push_back(*walk);
  return stack;
}

RootVector<ThreadSnapshot> take_snapshots(Thread& caller, std::span<Thread* const> targets,
                                          SnapshotOptions wanted) {
  const Safepoint safepoint(caller);
  RootVector<ThreadSnapshot> snapshots;
  for (Thread* target : targets)
    snapshots.push_back(target != nullptr && target->is_listed ? snapshot_of(*target, wanted)
                                                               : ThreadSnapshot());

  const std::unordered_map<const Object*, Thread*> owners = find_lock_owners();
  for (ThreadSnapshot& snapshot : snapshots) {
    if (const auto owner = owners.find(snapshot.awaited_monitor); owner != owners.end())
      snapshot.monitor_owner = owner->second;
  }
  return snapshots;
}

}  // namespace tamp
