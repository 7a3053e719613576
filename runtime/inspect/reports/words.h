// The wording that the text reports of -Xprof and of --compare share.
#pragma once

#include <span>

#include "runtime/inspect/run_profile.h"

namespace tamp::inspect {

// With a question mark for each control character, so that no name can steer a terminal or forge a line.
std::string printable(std::string_view utf8);

std::string size_text(int64_t bytes);  // "12.5 MB"
std::string_view without_descriptor(std::string_view method);
std::string holder_text(const ThreadAtLock& holder);           // `held by "main" in Shop.sell (Shop.java:7)`
std::string findings_text(std::span<const Finding> findings);  // a paragraph for each

}  // namespace tamp::inspect
