// HotSpot's compile commands, as -XX:CompileCommand and its file give them.
#pragma once

#include "launcher/options/command_line.h"

namespace tamp {

// One command for each line of `text`.
void parse_compile_commands(CommandLine& line, std::string_view text);

// The value of -XX:CompileOnly: a list of `Class::method`, `Class` and `::method`, where `.` may stand for
// `::`.
void parse_compile_only(CommandLine& line, std::string_view text);

}  // namespace tamp
