// -Xtrace:frames: shows each bytecode of a traced method, and the frame as the JVM specification sees it.
// Only a traced method's translation calls the first two. All are about the thread's top frame.
#pragma once

#include "runtime/base/result.h"

namespace tamp {
struct Thread;
}

namespace tamp::interp {

Result<void> trace_entry(Thread& thread);
// Before each bytecode. It resolves a call in order to show it, and throws what the call would if that fails.
Result<void> trace_bytecode(Thread& thread);
// For any frame, traced or not, once `find_handler` has answered.
void trace_handler_search(Thread& thread, int handler_bci);

}  // namespace tamp::interp
