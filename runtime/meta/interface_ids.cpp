#include "runtime/meta/interface_ids.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "runtime/meta/class_owner.h"

namespace tamp {
namespace {

struct Id {
  uint32_t number;
  bool is_taken;
};

// Guards the ids while threads run. Its holder comes to no safepoint, so a collection need not take it.
std::mutex ids_mutex;
uint32_t lowest_free = 0;  // no lower id is free

void release(void* site) {
  Id& id = *static_cast<Id*>(site);
  id.is_taken = false;
  lowest_free = std::min(lowest_free, id.number);
}

}  // namespace

uint32_t new_interface_id(const Class& interface) {
  const std::lock_guard guard(ids_mutex);
  static auto& ids = *new std::deque<Id>();  // its elements do not move
  while (lowest_free < ids.size() && ids[lowest_free].is_taken) lowest_free++;
  if (lowest_free == ids.size()) ids.push_back({lowest_free, false});
  Id& id = ids[lowest_free];
  id.is_taken = true;
  link_weakly(&id, &interface, release);
  return id.number;
}

}  // namespace tamp
