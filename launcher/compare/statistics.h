// How much one set of runs differs from another, and how sure that is.
#pragma once

#include "launcher/compare/comparison.h"

namespace tamp::compare {

// The interval has a confidence of 95%, and needs two runs on each side. There is nothing without one on
// each.
std::optional<Ratio> ratio_of(const std::vector<Run>& before, const std::vector<Run>& after,
                              double Run::*figure);

}  // namespace tamp::compare
