// Finds the source of the hot methods.
#pragma once

#include "launcher/compare/process.h"

namespace tamp::compare {

// `home` is tamp's. Methods whose source is nowhere to be found are left out.
void add_sources(Comparison& comparison, const std::string& source_path, const std::string& home,
                 SharedInput& input);

}  // namespace tamp::compare
