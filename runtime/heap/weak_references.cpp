#include "runtime/heap/weak_references.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/base/futex.h"
#include "runtime/heap/heap.h"
#include "runtime/meta/class.h"
#include "runtime/object/object.h"

namespace tamp {
namespace {

// The references that are alive, and the free cells that are meant for more. The list does not keep them so,
// and is never destroyed.
std::vector<Object*>* registered = nullptr;

Object* pending_list = nullptr;
std::atomic<uint32_t> is_pending = 0;  // the futex of the handler thread

struct PendingListRoot final : heap::Participant {
  void mark_roots() override { heap::mark_range(&pending_list, &pending_list + 1); }
} pending_list_root;

Object*& referent_of(Object& reference) { return reference.at<Object*>(reference_layout.referent); }

// A reference that is itself unreachable is never enqueued. A free cell has no referent.
bool has_lost_referent(Object& reference) {
  return heap::is_marked(&reference) && referent_of(reference) != nullptr &&
         !heap::is_marked(referent_of(reference));
}

void make_pending(Object& reference) {
  reference.at<Object*>(reference_layout.discovered) = std::exchange(pending_list, &reference);
}

void clear(Object& reference) {
  referent_of(reference) = nullptr;
  make_pending(reference);
}

// A final reference keeps its referent, for `finalize`. Pointing `next` at itself makes it inactive.
void schedule_finalizer(Object& reference) {
  Object*& next = reference.at<Object*>(reference_layout.next);
  if (next != nullptr) return;
  next = &reference;
  make_pending(reference);
}

}  // namespace

void register_references(void* first_cell) {
  const HeapLock lock;
  if (registered == nullptr) {
    registered = new std::vector<Object*>();
    heap::add_participant(pending_list_root);
  }
  for (void* cell = first_cell; cell != nullptr; cell = *static_cast<void**>(cell))
    registered->push_back(static_cast<Object*>(cell));
}

void process_weak_references() {
  if (registered == nullptr) return;
  std::vector<Object*>& references = *registered;

  // Most die young, and are best looked at only once.
  const std::span reachable(references.begin(),
                            std::partition(references.begin(), references.end(), heap::is_marked));
  bool has_finalizable = false;
  for (Object* reference : reachable) {
    if (!has_lost_referent(*reference)) continue;
    const ReferenceKind kind = reference->type().reference_kind;
    if (kind == ReferenceKind::Soft || kind == ReferenceKind::Weak) clear(*reference);
    if (kind == ReferenceKind::Final) schedule_finalizer(*reference);
    has_finalizable |= kind == ReferenceKind::Final;
  }
  if (!has_finalizable) references.resize(reachable.size());

  // Only now, so that an object is finalized even if another finalizable one leads to it.
  if (has_finalizable) {
    for (Object* reference : references) {
      if (has_lost_referent(*reference) && reference->type().reference_kind == ReferenceKind::Final)
        heap::mark_late(referent_of(*reference));
    }
  }

  std::erase_if(references, [](Object* reference) {
    if (has_lost_referent(*reference)) clear(*reference);  // phantom, or marked only just now
    return !heap::is_marked(reference);
  });
}

void announce_pending_references() {
  if (pending_list != nullptr && is_pending.exchange(1) == 0) futex_wake_all(is_pending);
}

bool has_pending_references() {
  const HeapLock lock;
  return pending_list != nullptr;
}

void wait_for_pending_references() {
  while (is_pending == 0) futex_wait(is_pending, 0);
}

Object* take_pending_references() {
  const HeapLock lock;
  is_pending = 0;
  return std::exchange(pending_list, nullptr);
}

}  // namespace tamp
