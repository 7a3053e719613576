// The tags that one agent has given to objects. They do not keep their objects alive.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/base/java_types.h"
#include "runtime/heap/participants.h"

namespace tamp::jvmti {

// The caller of each function but the last is inside Java.
class Tags final : heap::Participant {
 public:
  jlong get(Object& object);  // 0 if it has none
  void set(Object& object, jlong tag);
  std::vector<std::pair<Object*, jlong>> all();
  void clear();

  // Those of objects that have died since the last call.
  std::vector<jlong> take_freed();

 private:
  void update_weak_pointers(const heap::SurvivorOf& survivor_of, heap::Reach reach) override;

  std::mutex lock_;
  std::once_flag has_joined_collector_;
  std::unordered_map<Object*, jlong> tags_;
  std::vector<Object*> recent_;  // tagged since the last collection; all the others are old
  std::vector<jlong> freed_;
};

}  // namespace tamp::jvmti
