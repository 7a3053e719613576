// Loads the file that --baseline names.
#pragma once

#include "launcher/compare/comparison.h"

namespace tamp::compare {

// Why it cannot serve, if it cannot.
std::optional<std::string> find_fault(const Comparison& baseline, const Request& request);

// Only what a later run is set beside. It says what is wrong on stderr, if anything is.
std::optional<Comparison> load_baseline(const Request& request);

// What makes the two unlike, in sentences.
std::vector<std::string> warnings_about(const Comparison& baseline, const std::string& file,
                                        const Comparison& now);

}  // namespace tamp::compare
