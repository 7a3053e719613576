// A full collection: Boehm marks all that lives, and takes back the blocks and large objects that have died.
#pragma once

#include "runtime/heap/space/space.h"
#include "runtime/heap/weak_references.h"

namespace tamp::heap {

// A minor collection comes just before, so there is no young object.
void collect_all(Space& space, ReferentPolicy referents);

}  // namespace tamp::heap
