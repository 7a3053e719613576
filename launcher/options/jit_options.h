// The options that steer the tiers: -Xjit and -Xtrace.
#pragma once

#include "launcher/options/command_line.h"

namespace tamp {

// The name under which an option adds to one of the lists of patterns.
struct PatternList {
  std::string_view name;
  std::vector<MethodPattern> JitOptions::*patterns;
};

// What follows "-Xjit:".
[[nodiscard]] Refusal parse_jit_options(CommandLine& line, std::string_view text);
// What follows "-Xtrace:".
[[nodiscard]] Refusal parse_trace_options(CommandLine& line, std::string_view text);

// Those of `patterns` that have matched no method so far.
std::vector<std::string> unmatched_patterns(const JitOptions& jit, std::span<const std::string> patterns);

}  // namespace tamp
