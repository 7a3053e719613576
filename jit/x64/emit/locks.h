// Entering and leaving monitors. The object is not null.
#pragma once

#include "jit/x64/emitter.h"

namespace tamp::jit::emit {

void lock(Emitter& e, Reg object);
// It throws nothing, and leaves a pending exception as it is. If the thread does not hold the lock, it jumps
// without having changed anything.
void unlock(Emitter& e, Reg object, Label if_not_held);

}  // namespace tamp::jit::emit
