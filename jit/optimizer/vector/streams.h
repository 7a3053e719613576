// Loads and stores of elements that lie a few apart, or in falling order, as whole vectors and shuffles.
#pragma once

#include "jit/optimizer/vector/vector_code.h"

namespace tamp::jit::optimizer {

struct Stream {
  VectorType type;
  VectorPlace place;  // of the first lane
  int64_t stride;     // in elements
  Node* mask;         // null for all lanes
};

// Neither touches memory before the first of its elements or after the last.
Node* load_stream(const VectorCode& v, const Stream& stream);
// There is one vector, or else one for each element of a stride, from the lowest address up.
void store_stream(const VectorCode& v, const Stream& stream, std::span<Node* const> vectors);

}  // namespace tamp::jit::optimizer
