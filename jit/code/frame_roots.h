// The references in compiled frames.
#pragma once

#include "runtime/meta/frame.h"

namespace tamp {
class RootSet;
}

namespace tamp::jit {

// See `Compiler::add_roots`.
void add_frame_roots(const MachineFrame& exit, RootSet& roots);

}  // namespace tamp::jit
