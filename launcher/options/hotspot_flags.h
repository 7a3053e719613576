// HotSpot's -XX flags. Each of them has its effect here, is refused by name, warns that it has no effect
// (unmet_flags.h), or only tunes machinery that tamp does not have (tuning_flags.h).
#pragma once

#include "launcher/options/command_line.h"

namespace tamp {

// What follows "-XX:".
[[nodiscard]] Refusal parse_hotspot_flag(CommandLine& line, std::string_view text);

// Applies the flags that depend on other options. Call it after the last option.
[[nodiscard]] Refusal finish_hotspot_flags(CommandLine& line);

}  // namespace tamp
