// An int in a loop as a linear function of the loop's counter, in arithmetic that wraps round at 32 bits.
#pragma once

#include <optional>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// scale * counter + the invariant terms + constant
struct Linear {
  struct Term {
    Node* value;  // of a long, the lower half counts
    int64_t factor;

    bool operator==(const Term&) const = default;
  };

  int64_t scale = 0;
  ArenaVector<Term> terms;
  int64_t constant = 0;

  // Its factors are small, so that in 64 bits no sum comes near the limits.
  static std::optional<Linear> of(Node* value, const Loop& loop, const Node& counter);
};

}  // namespace tamp::jit::optimizer
