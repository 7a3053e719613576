#include "runtime/heap/weak_references.h"

#include <utility>

#include "runtime/base/system/futex.h"
#include "runtime/heap/heap_lock.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/field.h"

namespace tamp {
namespace {

// Under the HeapLock.
Object*& pending_list() {
  static Object** const root = new_strong_root(nullptr);
  return *root;
}
std::atomic<uint32_t> is_pending = 0;  // the futex of the handler thread

// Null until SoftReference is loaded.
jlong* soft_clock() {
  const Field* clock = reference_layout.soft_clock;
  return clock != nullptr && clock->holder->mirror != nullptr
             ? &clock->holder->mirror->at<jlong>(clock->offset)
             : nullptr;
}

HeapRef<> referent_of(Object& reference) { return {reference, reference_layout.referent}; }
HeapRef<> next_of(Object& reference) { return {reference, reference_layout.next}; }

// All objects are old by now, so these stores need no barrier.
void make_pending(Object& reference) {
  HeapRef(reference, reference_layout.discovered)
      .store_without_barrier(std::exchange(pending_list(), &reference));
}

// A reference can have been discovered twice, and so may be settled already.
void update_or_clear(Object& reference, const heap::SurvivorOf& survivor_of) {
  if (referent_of(reference) == nullptr) return;
  Object* survivor = survivor_of(referent_of(reference));
  referent_of(reference).store_without_barrier(survivor);
  if (survivor == nullptr) make_pending(reference);
}

// A final reference keeps its referent, for `finalize`. Pointing `next` at itself makes it inactive.
void schedule_finalizer(Object& reference) {
  if (next_of(reference) != nullptr) return;
  next_of(reference).store_without_barrier(&reference);
  make_pending(reference);
}

}  // namespace

bool has_pending_references() {
  const HeapLock lock;
  return pending_list() != nullptr;
}

void wait_for_pending_references() {
  while (is_pending == 0) futex_wait(is_pending, 0);
}

Object* take_pending_references() {
  const HeapLock lock;
  is_pending = 0;
  return std::exchange(pending_list(), nullptr);
}

namespace heap {

ReferentPolicy ReferentPolicy::keeping_soft_for(int64_t millis) {
  return {.oldest_kept_timestamp = soft_clock() != nullptr ? *soft_clock() - millis : 0};
}

bool ReferentPolicy::keeps_referent(Object& reference) const {
  if (keeps_all) return true;
  switch (reference.type().reference_kind) {
    case ReferenceKind::Soft:
      return reference.at<jlong>(reference_layout.soft_timestamp) >= oldest_kept_timestamp;
    case ReferenceKind::Final: return next_of(reference) != nullptr;
    default: return false;
  }
}

void process_references(std::vector<Object*>& discovered, const SurvivorOf& survivor_of,
                        const std::function<void(Object&)>& trace) {
  std::vector<Object*> finalizable;
  std::erase_if(discovered, [&](Object* reference) {
    const ReferenceKind kind = reference->type().reference_kind;
    if (kind == ReferenceKind::Final && survivor_of(referent_of(*reference)) == nullptr) {
      schedule_finalizer(*reference);
      finalizable.push_back(referent_of(*reference));
    }
    if (kind != ReferenceKind::Soft && kind != ReferenceKind::Weak) return false;
    update_or_clear(*reference, survivor_of);
    return true;
  });
  // Only now, so that an object is finalized even if another finalizable one leads to it.
  for (Object* object : finalizable) trace(*object);
  for (Object* reference : discovered) update_or_clear(*reference, survivor_of);
}

void set_soft_reference_clock(int64_t millis) {
  if (soft_clock() != nullptr) *soft_clock() = millis;
}

void announce_pending_references() {
  if (pending_list() != nullptr && is_pending.exchange(1) == 0) futex_wake_all(is_pending);
}

}  // namespace heap
}  // namespace tamp
