// What this processor's vectors can do in one instruction. vector_code.h builds the rest from these.
#pragma once

#include "jit/optimizer/graph/node.h"
#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {

inline bool has_avx512() { return vector_bytes() == kAvx512Bytes; }

enum class CountFor : uint8_t { AllLanes, EachLane };  // of a shift

// Each takes its result and then the operands. kIdNone if there is none.
InstId instruction_for(Opcode operation, LaneType lane, CountFor count = CountFor::AllLanes);
// From floating point to an integer, it gives the lowest value for NaN and for whatever is out of range.
InstId conversion_for(LaneType from, LaneType to);

// Whether a load or a store can leave some lanes alone.
inline bool can_mask(LaneType lane) { return has_avx512() || lane_bytes(lane) >= lane_bytes(LaneType::I32); }

// Whether the outcome of a CompareLanes is in just the form that the user of its mask needs.
bool can_fuse(const Node& comparison, const Node& user);

}  // namespace tamp::jit::optimizer
