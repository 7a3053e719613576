#include "runtime/meta/class_owner.h"

#include <iterator>

#include "runtime/heap/heap.h"
#include "runtime/heap/roots.h"

namespace tamp {
namespace {

uint64_t births = 0;

Anchor* new_anchor(Anchor* more) { return new (heap::allocate_for_vm(sizeof(Anchor))) Anchor{more, {}}; }

}  // namespace

void ClassOwner::enlist(bool can_unload) {
  const HeapLock heap_lock;
  if (can_unload) {
    anchor = new_anchor(nullptr);
    birth = ++births;
  }
  next = newest_owner;
  newest_owner = this;
}

// The newest cell is the second, since the first must stay the same.
void ClassOwner::keep_alive(Object* referenced) {
  if (referenced == nullptr) return;
  const HeapLock heap_lock;
  if (anchor == nullptr) {  // the boot loader is older than the heap
    anchor = new_anchor(nullptr);
    new_strong_root(reinterpret_cast<Object*>(anchor));
  }
  if (objects_in_newest_anchor_ == std::size(anchor->objects)) {
    anchor->more = new_anchor(anchor->more);
    objects_in_newest_anchor_ = 0;
  }
  Anchor& newest = anchor->more != nullptr ? *anchor->more : *anchor;
  newest.objects[objects_in_newest_anchor_++] = referenced;
}

void ClassOwner::keep_alive(const ClassOwner& other) {
  if (&other != this && other.can_unload()) keep_alive(reinterpret_cast<Object*>(other.anchor));
}

void ClassOwner::destroy() {
  symbols_.~HeldSymbols();
  metadata.free();
}

}  // namespace tamp
