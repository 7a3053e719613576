// Turns what compiled code hands back into interpreted frames.
#pragma once

#include <span>

#include "interp/frames.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp::interp {

// Pushes the frames, with the first one's locals at `locals`, and says how to go on. See
// `Interpreter::resume`.
Instruction* rebuild_frames(Thread& thread, Slot* locals, std::span<const FrameImage> images,
                            Resumption resumption, Slot returned);

}  // namespace tamp::interp
