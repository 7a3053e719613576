// Shows the debugger what the top frame is about to do, and does what it asks for instead.
#pragma once

#include "interp/frames.h"

namespace tamp::interp {

Continuation show_entry(Thread& thread, Hook& hook);
Continuation show_bytecode(Thread& thread, Hook& hook);

}  // namespace tamp::interp
