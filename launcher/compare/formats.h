// Reads a run's profile, and writes a comparison as text, as JSON and as a page.
#pragma once

#include "launcher/compare/comparison.h"

namespace tamp::compare {

// Nothing if the text is not whole.
std::optional<inspect::RunProfile> parse_profile(const std::string& json);

std::string as_text(const Comparison& comparison);
std::string as_json(const Comparison& comparison);
std::string as_html(const Comparison& comparison);

}  // namespace tamp::compare
