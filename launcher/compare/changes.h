// Sets a comparison beside an earlier one: what has changed, by how much, and what accounts for it.
#pragma once

#include "launcher/compare/comparison.h"

namespace tamp::compare {

// For each of tamp's modes that both have. `limit` is that of --fail-above.
std::vector<Change> changes_between(const Comparison& before, const Comparison& after,
                                    std::optional<double> limit);

// Whether the wall time may have risen by more than the limit, as far as the runs so far can tell.
bool may_be_over(const Change& change, double limit);

}  // namespace tamp::compare
