// Says in a few words what a bytecode is about to do, with the values that it finds.
#pragma once

#include "interp/tracing/frame_view.h"

namespace tamp::interp {

std::string explain(const Bytecode& bytecode, const FrameView& view);

}  // namespace tamp::interp
