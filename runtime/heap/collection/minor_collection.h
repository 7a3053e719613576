// A minor collection: traces the young objects from the roots and from what the write barrier has remembered.
// Each that it reaches becomes old. One that a root names stays where it is; the others are copied together,
// unless there is no room or so many survive that it would gain nothing.
#pragma once

#include "runtime/heap/mutator.h"
#include "runtime/heap/space/space.h"
#include "runtime/heap/weak_references.h"

namespace tamp::heap {

struct MinorPlan {
  bool copies;
  ReferentPolicy referents;
  bool checks_barriers;  // for -Xjit:stress=barriers
  bool poisons;          // overwrites what it has freed, so that a stale pointer shows
};

// Gives the bytes that have become old.
size_t collect_young(Space& space, const RememberedSet& remembered, const MinorPlan& plan);

}  // namespace tamp::heap
