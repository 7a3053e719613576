// What threads wait for, and the report of it that SIGQUIT asks for.
#pragma once

#include <span>
#include <vector>

#include "runtime/classlib/threads/thread_snapshot.h"

namespace tamp {

// The monitor or java.util.concurrent lock that a thread waits for, and its owner. Either may be null.
struct AwaitedLock {
  Object* object = nullptr;
  Object* owner = nullptr;  // a java.lang.Thread
};
AwaitedLock awaited_lock(const ThreadSnapshot& snapshot);

// The java.lang.Thread that holds a java.util.concurrent lock exclusively; null if `object` is no such lock.
Object* synchronizer_owner(Object& object);

RootVector<Object*> owned_synchronizers(Thread& thread);  // all in the heap

enum class LockKinds : uint8_t { Monitors, MonitorsAndSynchronizers };
using Deadlock = std::vector<const ThreadSnapshot*>;  // each waits for the next, and the last for the first
std::vector<Deadlock> find_deadlocks(std::span<const ThreadSnapshot> snapshots, LockKinds kinds);

// It is laid out as HotSpot's is, so that tools can read it.
std::string thread_dump(Thread& thread, LockKinds listed = LockKinds::Monitors);

}  // namespace tamp
