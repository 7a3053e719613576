#include "runtime/classlib/threads/thread_dump.h"
#include "runtime/base/unicode.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "runtime/base/check.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/heap/heap.h"
#include "runtime/meta/method.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

constexpr KnownField<Object*> kParkBlocker = {known::kThread, "parkBlocker"};
constexpr KnownClass kSynchronizer = {"java/util/concurrent/locks/AbstractOwnableSynchronizer"};
constexpr KnownField<Object*> kExclusiveOwner = {kSynchronizer, "exclusiveOwnerThread"};

bool is_parked(ThreadStatus status) {
  return status == ThreadStatus::Parked || status == ThreadStatus::TimedParked;
}

const char* describe(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::Terminated: return "TERMINATED";
    case ThreadStatus::Runnable: return "RUNNABLE";
    case ThreadStatus::Blocked: return "BLOCKED (on object monitor)";
    case ThreadStatus::Sleeping: return "TIMED_WAITING (sleeping)";
    case ThreadStatus::Waiting: return "WAITING (on object monitor)";
    case ThreadStatus::TimedWaiting: return "TIMED_WAITING (on object monitor)";
    case ThreadStatus::Parked: return "WAITING (parking)";
    case ThreadStatus::TimedParked: return "TIMED_WAITING (parking)";
  }
  UNREACHABLE();
}

std::string describe(Object& lock) {
  std::string type = lock.type().java_name();
  if (&lock.type() == library_layout.class_class) type += " for " + class_of_mirror(lock).java_name();
  return fmt::format("<{:#018x}> (a {})", reinterpret_cast<uintptr_t>(&lock), type);
}

std::string describe_wait(const ThreadSnapshot& snapshot) {
  Object* lock = awaited_lock(snapshot).object;
  if (lock == nullptr || snapshot.carried != nullptr) return "";
  const char* action = is_parked(snapshot.status)                 ? "parking to wait for "
                       : snapshot.status == ThreadStatus::Blocked ? "waiting to lock"
                                                                  : "waiting on";
  return fmt::format("\t- {} {}\n", action, describe(*lock));
}

std::string describe_held_monitors(const ThreadSnapshot& snapshot, int depth) {
  std::string text;
  for (const HeldMonitor& held : snapshot.held_monitors) {
    if (held.depth == depth) text += fmt::format("\t- locked {}\n", describe(*held.object));
  }
  return text;
}

std::string describe(const Activation& activation) {
  return fmt::format("\tat {}\n", describe_place(*activation.method, activation.bci));
}

std::string describe(const ThreadSnapshot& snapshot) {
  const Thread& thread = *snapshot.thread;
  std::string text =
      fmt::format("\"{}\" #{}{} prio={} nid={:#x}\n   java.lang.Thread.State: {}\n",
                  thread_name(*thread.object), thread_id(*thread.object), thread.is_daemon ? " daemon" : "",
                  thread_priority(*thread.object), thread.system_id.load(), describe(snapshot.status));
  for (int depth = 0; const Activation& activation : snapshot.stack) {
    text += describe(activation);
    if (depth == 0) text += describe_wait(snapshot);
    text += describe_held_monitors(snapshot, depth++);
  }
  text += describe_held_monitors(snapshot, -1);
  if (snapshot.carried != nullptr)
    text += fmt::format("   Mounted virtual thread #{}\n", thread_id(*snapshot.carried));
  for (const Activation& activation : snapshot.carried_stack) text += describe(activation);
  return text + "\n";
}

std::string describe_synchronizers(const Object& owner, std::span<Object* const> all) {
  std::string lines;
  for (Object* lock : all)
    if (synchronizer_owner(*lock) == &owner) lines += fmt::format("\t- {}\n", describe(*lock));
  return fmt::format("   Locked ownable synchronizers:\n{}\n", lines.empty() ? "\t- None\n" : lines);
}

std::string describe(const Deadlock& deadlock) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (const ThreadSnapshot* member : deadlock) {
    const AwaitedLock lock = awaited_lock(*member);
    if (lock.owner == nullptr) continue;  // a timed wait has broken the cycle since
    text +=
        fmt::format("\"{}\":\n  waiting to lock {},\n  which is held by \"{}\"\n\n",
                    thread_name(*member->thread->object), describe(*lock.object), thread_name(*lock.owner));
  }
  return text;
}

// The thread that must release a lock before this one can go on, if any.
const ThreadSnapshot* blocker_of(const ThreadSnapshot& snapshot, std::span<const ThreadSnapshot> snapshots,
                                 LockKinds kinds) {
  const bool counts = snapshot.status == ThreadStatus::Blocked ||
                      (is_parked(snapshot.status) && kinds == LockKinds::MonitorsAndSynchronizers);
  const Object* owner = counts ? awaited_lock(snapshot).owner : nullptr;
  if (owner == nullptr) return nullptr;
  for (const ThreadSnapshot& other : snapshots) {
    if (other.thread != nullptr && other.thread->object == owner) return &other;
  }
  return nullptr;
}

}  // namespace

Object* synchronizer_owner(Object& object) {
  return kSynchronizer.has_instance(&object) ? kExclusiveOwner(object).load() : nullptr;
}

// Nothing leads from a thread to the java.util.concurrent locks that it holds, so this searches the heap.
RootVector<Object*> owned_synchronizers(Thread& thread) {
  RootVector<Object*> owned;
  const Safepoint safepoint(thread);
  heap::for_each_object([&](Object& object) {
    if (synchronizer_owner(object) != nullptr) owned.push_back(&object);
  });
  return owned;
}

AwaitedLock awaited_lock(const ThreadSnapshot& snapshot) {
  if (snapshot.carried != nullptr) return {snapshot.carried, snapshot.carried};
  if (!is_parked(snapshot.status))
    return {snapshot.awaited_monitor, snapshot.monitor_owner ? snapshot.monitor_owner->object : nullptr};
  Object* blocker = kParkBlocker(*snapshot.thread->object);
  return {blocker, blocker ? synchronizer_owner(*blocker) : nullptr};
}

// A thread waits for at most one other, so following the waits from each thread meets every cycle.
std::vector<Deadlock> find_deadlocks(std::span<const ThreadSnapshot> snapshots, LockKinds kinds) {
  std::vector<Deadlock> deadlocks;
  std::vector<bool> is_visited(snapshots.size());
  for (const ThreadSnapshot& first : snapshots) {
    Deadlock path;
    const ThreadSnapshot* next = &first;
    for (; next != nullptr && !is_visited[next - snapshots.data()];
         next = blocker_of(*next, snapshots, kinds)) {
      is_visited[next - snapshots.data()] = true;
      path.push_back(next);
    }
    const auto cycle = std::find(path.begin(), path.end(), next);
    if (cycle != path.end()) deadlocks.emplace_back(cycle, path.end());
  }
  return deadlocks;
}

std::string thread_dump(Thread& thread, LockKinds listed) {
  const RootVector<ThreadSnapshot> snapshots =
      take_snapshots(thread, live_threads(), {.finds_held_monitors = true});
  std::string text = "Full thread dump tamp VM for OpenJDK:\n\n";
  const bool lists_synchronizers = listed == LockKinds::MonitorsAndSynchronizers;
  const RootVector<Object*> synchronizers =
      lists_synchronizers ? owned_synchronizers(thread) : RootVector<Object*>();
  for (const ThreadSnapshot& snapshot : snapshots) {
    if (snapshot.thread == nullptr) continue;
    text += describe(snapshot);
    if (lists_synchronizers) text += describe_synchronizers(*snapshot.thread->object, synchronizers);
  }
  const std::vector<Deadlock> deadlocks = find_deadlocks(snapshots, LockKinds::MonitorsAndSynchronizers);
  for (const Deadlock& deadlock : deadlocks) text += describe(deadlock);
  if (!deadlocks.empty())
    text += fmt::format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  return to_standard_utf8(text);
}

}  // namespace tamp
