// The optimising compiler, for the few methods that take nearly all the time. docs/optimizer.md describes it.
#pragma once

#include "jit/plan/dependencies.h"
#include "jit/x64/compilation.h"

namespace tamp {
struct Thread;
}

namespace tamp::jit {

// The thread is inside Java, has an Arena, and does not hold the compiler's lock. It leaves Java once the
// graph is built.
Compilation optimize(Thread& thread, Method& method, int entry_bci, Dependencies& dependencies);

}  // namespace tamp::jit
