// Empties the sparsest blocks into the holes of the fullest, after a full collection. Whatever is named from
// outside the heap stays where it is, so only fields and weak pointers are rewritten.
#pragma once

#include "runtime/heap/space.h"

namespace tamp::heap {

// Returns whether it has freed a block. Each call looks at every live object.
bool compact(Space& space);

}  // namespace tamp::heap
