// The parts of the VM that point to objects from outside the heap.
#pragma once

#include <cstdint>
#include <functional>

#include "runtime/heap/root_set.h"

namespace tamp::heap {

// What a collection is about to move or free.
enum class Reach : uint8_t { Young, All };

// Gives where an object is now, or null if it has died.
using SurvivorOf = std::function<Object*(Object*)>;

// Its functions run at a safepoint, under the HeapLock.
class Participant {
 public:
  // For `Reach::Young` it may leave out all that was a root in the last collection too. `roots` has those of
  // roots.h already.
  virtual void add_roots(RootSet& /*roots*/, Reach /*reach*/) {}
  virtual void update_weak_pointers(const SurvivorOf& /*survivor_of*/, Reach /*reach*/) {}

 protected:
  ~Participant() = default;
};
void add_participant(Participant& participant);

std::vector<Object*> strongly_rooted_objects();  // see `new_strong_root`

// For the collector.
RootSet gather_roots(Reach reach);
void update_weak_pointers(const SurvivorOf& survivor_of, Reach reach);

}  // namespace tamp::heap
