// Works out the facts of a node from those of its inputs, and the outcome of a test.
#pragma once

#include <optional>

#include "jit/optimizer/graph/node.h"

namespace tamp::jit::optimizer {

// With the facts that its first two inputs have at some place, which may say more than their own.
Facts infer(const Node& node, const Facts& left, const Facts& right);
Facts infer(const Node& node);

// For a node that `has_test`. Nothing if either outcome is possible.
std::optional<bool> decide(const Node& node, const Facts& left, const Facts& right);
inline std::optional<bool> decide(const Node& node) {
  return decide(node, node.left()->facts, node.right()->facts);
}

// Whether the sum of such a value and `offset` is sure not to wrap round.
bool adds_exactly(Kind kind, const Facts& value, int64_t offset);

inline int width_of(Kind kind) { return kind == Kind::Int ? INT32_WIDTH : INT64_WIDTH; }

}  // namespace tamp::jit::optimizer
