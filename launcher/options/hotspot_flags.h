// HotSpot's -XX flags. A few have a meaning here; the common tuning and diagnostic ones are accepted without
// effect, so that existing scripts work.
#pragma once

#include "launcher/options/command_line.h"

namespace tamp {

// What follows "-XX:".
[[nodiscard]] Refusal parse_hotspot_flag(CommandLine& line, std::string_view text);

}  // namespace tamp
