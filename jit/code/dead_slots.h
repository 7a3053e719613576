// Compiled code never spends a store on clearing a dead reference. A collection that must be exact clears
// them all instead, from the side tables.
#pragma once

#include "runtime/object/frame.h"

namespace tamp::jit {

// `exit` is the frame through which a chain of compiled frames called the runtime.
void clear_dead_cells(MachineFrame& exit);

}  // namespace tamp::jit
