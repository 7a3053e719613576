// The references in an interpreted frame.
#pragma once

#include "runtime/meta/frame.h"

namespace tamp {
class RootSet;
}

namespace tamp::interp {

// See `Interpreter::add_roots`.
void add_frame_roots(Frame& frame, const Slot* slots_above, RootSet& roots);

}  // namespace tamp::interp
