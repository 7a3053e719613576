// The memory of continuations. Each has one range, and what it usually touches of that lies in two pages:
//
//   [machine stack, growing down][Continuation][slot stack, growing up]
//
// Many ranges share a mapping, since the kernel allows a process only some 65,000 of those. Linux can
// put a guard page for native code within a mapping only from 6.13 on. Java code checks its limits itself.
#pragma once

#include <cstddef>

#include "runtime/vm/threads/thread.h"

namespace tamp {

// Gives the place of the Continuation; null if there is no memory.
void* take_continuation_stacks();
void give_back_continuation_stacks(void* place);

StackBounds bounds_of_stacks(void* place);
size_t continuation_machine_stack_bytes();

}  // namespace tamp
