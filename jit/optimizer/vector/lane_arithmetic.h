// Java's arithmetic on each lane of a vector, built from simpler operations where the processor has no
// instruction for it.
#pragma once

#include "jit/optimizer/vector/vector_code.h"

namespace tamp::jit::optimizer {

// `second` is null for an operation with one operand. The count of a shift is a vector or an int, and is less
// than the bits of the lane unless it is a constant. An integer is not divided by zero, and takes 64 bits
// meanwhile.
Node* lanewise(const VectorCode& v, Opcode operation, VectorType type, Node* first, Node* second = nullptr);

// Divide or Remainder. `dividend` says what is known about the lanes.
Node* divide_lanes(const VectorCode& v, Opcode operation, VectorType type, Node* vector,
                   const Facts& dividend, int64_t divisor);

// As a cast does.
Node* convert_lanes(const VectorCode& v, VectorType to, LaneType from, Node* vector);

// One scalar from all lanes, in any order.
Node* reduce_lanes(const VectorCode& v, Opcode operation, VectorType type, Node* vector);
// Add or Multiply, from the lowest lane up.
Node* reduce_in_order(const VectorCode& v, Opcode operation, VectorType type, Node* start, Node* vector);

}  // namespace tamp::jit::optimizer
