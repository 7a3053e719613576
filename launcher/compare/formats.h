// Reads profiles and comparisons, and writes a comparison as text, as JSON and as a page.
#pragma once

#include "launcher/compare/comparison.h"

namespace tamp::compare {

// Nothing if the text is not whole.
std::optional<inspect::RunProfile> parse_profile(const std::string& json);
// A comparison with one mode, which has this profile and no timed runs.
Comparison comparison_of(inspect::RunProfile profile);
// Takes a comparison or a profile. It answers what is wrong with the text, if anything is.
std::optional<std::string> parse_saved_run(const std::string& json, Comparison& comparison);

std::string as_text(const Comparison& comparison);
std::string as_json(const Comparison& comparison);
std::string as_html(const Comparison& comparison);

}  // namespace tamp::compare
