// Moves objects after a full collection, to free pages or addresses. Whatever is named from outside the heap
// stays where it is, so only fields and weak pointers are rewritten.
#pragma once

#include "runtime/heap/space/space.h"

namespace tamp::heap {

// Empties the sparsest blocks into the holes of the fullest, and returns whether it has freed one. Each call
// looks at every live object.
bool compact(Space& space);

// Boehm puts a run of pages wherever it fits, so a few that live long can leave no gap for a long array. If
// there is none of so many bytes, this empties the stretch of addresses that holds the least.
void open_gap(Space& space, size_t bytes);

}  // namespace tamp::heap
