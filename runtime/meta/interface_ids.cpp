#include "runtime/meta/interface_ids.h"

#include <algorithm>
#include <deque>

#include "runtime/heap/heap.h"
#include "runtime/meta/class_owner.h"

namespace tamp {
namespace {

struct Id {
  uint32_t number;
  bool is_taken;
};

uint32_t lowest_free = 0;  // no lower id is free; guarded by the HeapLock, like the ids

void release(void* site) {
  Id& id = *static_cast<Id*>(site);
  id.is_taken = false;
  lowest_free = std::min(lowest_free, id.number);
}

}  // namespace

uint32_t new_interface_id(const Class& interface) {
  const HeapLock lock;
  static auto& ids = *new std::deque<Id>();  // its elements do not move
  while (lowest_free < ids.size() && ids[lowest_free].is_taken) lowest_free++;
  if (lowest_free == ids.size()) ids.push_back({lowest_free, false});
  Id& id = ids[lowest_free];
  id.is_taken = true;
  link_weakly(&id, &interface, release);
  return id.number;
}

}  // namespace tamp
