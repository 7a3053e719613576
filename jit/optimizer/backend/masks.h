// Masks in machine code. A general register holds one as bits. An instruction wants it in k1 with AVX-512,
// and otherwise as a vector whose lanes are all ones or all zeros.
#pragma once

#include "jit/optimizer/backend/context.h"

namespace tamp::jit::optimizer {

// Puts it in k1, or else in the scratch vector register, for lanes of this type.
void load_mask(Context& c, Node& mask, VectorType type);

void emit_lane_comparison(Context& c);
void emit_blend(Context& c);

}  // namespace tamp::jit::optimizer
