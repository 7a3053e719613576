// All wait sets share one hash table of queues. An object that is waited on is a root, so its address is
// fixed.
#include "runtime/vm/threads/wait_sets.h"

#include "runtime/base/spin_lock.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

struct Queue {
  Waiter* first = nullptr;
  Waiter* last = nullptr;

  void append(Waiter& waiter) {
    waiter.next = nullptr;
    (first != nullptr ? last->next : first) = &waiter;
    last = &waiter;
  }

  template <typename Matches>
  Queue take_if(size_t most, Matches matches) {
    Queue taken;
    Waiter* previous = nullptr;
    for (Waiter* next = first; next != nullptr && most > 0;) {
      Waiter& waiter = *std::exchange(next, next->next);
      if (!matches(waiter)) {
        previous = &waiter;
        continue;
      }
      (previous != nullptr ? previous->next : first) = next;
      if (last == &waiter) last = previous;
      waiter.key = 0;
      taken.append(waiter);
      most--;
    }
    return taken;
  }

  Waiter* take(size_t most, uintptr_t key) {
    return take_if(most, [&](const Waiter& waiter) { return waiter.key == key; }).first;
  }
};

struct Bucket {
  Queue queue;
  SpinLock lock;
};

Bucket& bucket_of(uintptr_t key) {
  constexpr size_t kPrime = 1021;
  static constinit Bucket buckets[kPrime];
  return buckets[key % kPrime];
}

}  // namespace

void WaitSet::add(Waiter& waiter) const {
  Bucket& bucket = bucket_of(key);
  const SpinLock::Guard guard(bucket.lock);
  waiter.key = key;
  bucket.queue.append(waiter);
}

void WaitSet::remove(Waiter& waiter) const {
  Bucket& bucket = bucket_of(key);
  const SpinLock::Guard guard(bucket.lock);
  if (waiter.key == key) bucket.queue.take_if(1, [&](const Waiter& other) { return &other == &waiter; });
}

Waiter* WaitSet::take(size_t most) const {
  Bucket& bucket = bucket_of(key);
  const SpinLock::Guard guard(bucket.lock);
  return bucket.queue.take(most, key);
}

Object* WaitSet::take_first() const {
  Bucket& bucket = bucket_of(key);
  const SpinLock::Guard guard(bucket.lock);
  const Waiter* first = bucket.queue.take(1, key);
  return first != nullptr ? first->thread.java_thread : nullptr;
}

}  // namespace tamp
