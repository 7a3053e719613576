// The options that select the event logs: -Xlog, -Xloggc and -verbose.
#pragma once

#include "launcher/options/command_line.h"

namespace tamp {

// What follows "-Xlog:": SELECTIONS:OUTPUT:DECORATORS:OUTPUT-OPTIONS, of which any may be empty.
[[nodiscard]] Refusal parse_log_option(CommandLine& line, std::string_view text);
// What follows "-Xloggc:".
[[nodiscard]] Refusal log_collections_to_file(CommandLine& line, std::string_view path);
// What follows "-verbose:".
[[nodiscard]] Refusal parse_verbose(CommandLine& line, std::string_view kinds);

}  // namespace tamp
