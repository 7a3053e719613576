// All wait sets share one hash table of queues. An object that is waited on is a root, so its address is
// fixed.
#include "runtime/vm/threads/wait_sets.h"

#include "runtime/base/spin_lock.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

struct Queue {
  Thread* first = nullptr;
  Thread* last = nullptr;

  void append(Thread& thread) {
    thread.next_waiter = nullptr;
    (first != nullptr ? last->next_waiter : first) = &thread;
    last = &thread;
  }

  template <typename Matches>
  Queue take_if(size_t most, Matches matches) {
    Queue taken;
    Thread* previous = nullptr;
    for (Thread* next = first; next != nullptr && most > 0;) {
      Thread& thread = *std::exchange(next, next->next_waiter);
      if (!matches(thread)) {
        previous = &thread;
        continue;
      }
      (previous != nullptr ? previous->next_waiter : first) = next;
      if (last == &thread) last = previous;
      taken.append(thread);
      most--;
    }
    return taken;
  }
};

struct Bucket {
  Queue queue;
  SpinLock lock;
};

Bucket& bucket_of(const Object& object) {
  constexpr size_t kPrime = 1021;
  static constinit Bucket buckets[kPrime];
  return buckets[reinterpret_cast<uintptr_t>(&object) % kPrime];
}

}  // namespace

void add_waiter(const Object& object, Thread& thread) {
  Bucket& bucket = bucket_of(object);
  const SpinLock::Guard guard(bucket.lock);
  thread.wait_set = &object;
  bucket.queue.append(thread);
}

void remove_waiter(const Object& object, Thread& thread) {
  Bucket& bucket = bucket_of(object);
  const SpinLock::Guard guard(bucket.lock);
  bucket.queue.take_if(1, [&](const Thread& waiter) { return &waiter == &thread; });
}

Thread* take_waiters(const Object& object, size_t most) {
  Bucket& bucket = bucket_of(object);
  const SpinLock::Guard guard(bucket.lock);
  return bucket.queue.take_if(most, [&](const Thread& waiter) { return waiter.wait_set == &object; }).first;
}

}  // namespace tamp
