// The options that steer the tiers: tamp's -Xjit and -Xtrace, and HotSpot's compile commands.
#pragma once

#include "launcher/command_line.h"

namespace tamp {

// What follows "-Xjit:".
[[nodiscard]] Refusal parse_jit_options(CommandLine& line, std::string_view text);
// What follows "-Xtrace:".
[[nodiscard]] Refusal parse_trace_options(CommandLine& line, std::string_view text);

// One command for each line of `text`, as -XX:CompileCommand and its file give them.
void parse_compile_commands(CommandLine& line, std::string_view text);

// Those of `patterns` that have matched no method so far.
std::vector<std::string> unmatched_patterns(const JitOptions& jit, std::span<const std::string> patterns);

}  // namespace tamp
