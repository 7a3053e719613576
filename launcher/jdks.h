// Finds the JDK that `--jdk` names, and the home in which tamp runs on it.
#pragma once

#include <optional>
#include <string>

namespace tamp {

// `wanted` is a version or a folder. A JDK other than that of `own_home` gets a home in the user's cache,
// which is made or renewed here. On failure it has printed why.
std::optional<std::string> home_for_jdk(const std::string& wanted, const std::string& own_home);

}  // namespace tamp
