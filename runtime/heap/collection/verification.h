// The check of -Xjit:stress=barriers. It ends the process with a message that names the object at fault.
#pragma once

#include <span>

#include "runtime/heap/mutator.h"
#include "runtime/heap/space/space.h"

namespace tamp::heap {

// Before a minor collection: each root is an object, and each reference from an old object to a young one has
// been remembered.
void check_remembered_set(const Space& space, const RememberedSet& remembered,
                          std::span<Object* const> roots);

}  // namespace tamp::heap
