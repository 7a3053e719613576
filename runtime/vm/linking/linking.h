// Links a class (JVMS 5.4): verifies it, and builds its method tables.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Thread;

// Links the supertypes first. A failure is not remembered: the next attempt fails in the same way.
Result<void> link_class(Thread& thread, Class& type);

}  // namespace tamp
