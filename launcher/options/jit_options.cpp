#include "launcher/options/jit_options.h"

#include <fmt/core.h>

#include <algorithm>

#include "launcher/options/option_text.h"

namespace tamp {
namespace {

constexpr PatternList kJitPatternLists[] = {
    {"limit", &JitOptions::limit},
    {"exclude", &JitOptions::exclude},
    {"disasm", &JitOptions::disassemble},
    {"graph", &JitOptions::graph},
};

struct StressSwitch {
  std::string_view name;
  bool StressOptions::*is_on;
};

constexpr StressSwitch kStressSwitches[] = {
    {"gc", &StressOptions::collections}, {"barriers", &StressOptions::barriers},
    {"polls", &StressOptions::polls},    {"guards", &StressOptions::guards},
    {"spills", &StressOptions::spills},  {"osr", &StressOptions::osr},
    {"graph", &StressOptions::graph},    {"branches", &StressOptions::branches},
};

// Removes and returns all up to the first comma outside braces.
std::string_view take_sub_option(std::string_view& text) {
  size_t end = 0;
  for (bool in_braces = false; end < text.size() && (in_braces || text[end] != ','); end++)
    if (text[end] == '{' || text[end] == '}') in_braces = text[end] == '{';
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return head;
}

Refusal set_threshold(int& threshold, std::string_view name, std::string_view value) {
  const std::optional<int> count = parse_int(value);
  if (!count || *count < 0)
    return fmt::format("Invalid -Xjit:{}={}: expected a number, 0 or more", name, value);
  threshold = *count;
  return {};
}

Refusal set_tier(JitOptions& jit, std::string_view value) {
  if (value != "1" && value != "2")
    return fmt::format("Invalid -Xjit:tier={}: expected 1 for the templates, or 2 for the optimiser", value);
  jit.optimizes = value == "2";
  return {};
}

Refusal set_vector_bytes(JitOptions& jit, std::string_view value) {
  const int bytes = parse_int(value).value_or(-1);
  if (bytes != 0 && bytes != 32 && bytes != 64)
    return fmt::format("Invalid -Xjit:vectors={}: expected 0, 32 for AVX2, or 64 for AVX-512", value);
  jit.max_vector_bytes = bytes;
  return {};
}

Refusal disable_optimizations(JitOptions& jit, std::string_view names) {
  do {
    const std::string_view name = take_until(names, "+");
    const auto* known = std::find(std::begin(kOptimizationNames), std::end(kOptimizationNames), name);
    if (known == std::end(kOptimizationNames)) {
      std::string refusal = fmt::format("Unrecognized optimisation '{}' in -Xjit:disable. There are:", name);
      for (const std::string_view other : kOptimizationNames) refusal.append(" ").append(other);
      return refusal;
    }
    jit.disabled.add(static_cast<Optimization>(known - kOptimizationNames));
  } while (!names.empty());
  return {};
}

Refusal enable_stress(JitOptions& jit, std::string_view names) {
  do {
    const std::string_view name = take_until(names, "+");
    const auto* known = find_named(kStressSwitches, name);
    if (!known) {
      std::string refusal = fmt::format("Unrecognized switch '{}' in -Xjit:stress. There are:", name);
      for (const StressSwitch& other : kStressSwitches) refusal.append(" ").append(other.name);
      return refusal;
    }
    jit.stress.*known->is_on = true;
  } while (!names.empty());
  return {};
}

// `value` is "{a,b}". One pattern needs no braces, since a shell may have taken them off.
Refusal add_patterns(std::vector<MethodPattern>& list, std::vector<std::string>* texts,
                     std::string_view option, std::string_view value) {
  std::string_view patterns = value;
  if (patterns.starts_with('{') && patterns.ends_with('}')) patterns = value.substr(1, value.size() - 2);
  do {
    const std::string_view pattern = take_until(patterns, ",");
    if (pattern.empty() || pattern.find_first_of("{}") != std::string_view::npos)
      return fmt::format("Invalid {}={}: expected a pattern such as {{pkg.Class.method*}}", option, value);
    list.emplace_back(pattern);
    if (texts) texts->emplace_back(pattern);
  } while (!patterns.empty());
  return {};
}

Refusal set_log_file(std::string& file, std::string_view option, std::string_view value) {
  if (value.empty()) return fmt::format("Invalid {}:log: expected log=FILE", option);
  file = value;
  return {};
}

Refusal parse_sub_option(CommandLine& line, std::string_view option) {
  JitOptions& jit = line.options.jit;
  std::string_view value = option;
  const std::string_view name = take_until(value, "=");
  if (name == "count") return set_threshold(jit.count, name, value);
  if (name == "hot") return set_threshold(jit.hot.emplace(), name, value);
  if (name == "tier") return set_tier(jit, value);
  if (name == "vectors") return set_vector_bytes(jit, value);
  if (name == "log") return set_log_file(jit.log_file, "-Xjit", value);
  if (name == "disable") return disable_optimizations(jit, value);
  if (name == "stress") return enable_stress(jit, value);
  if (const PatternList* list = find_named(kJitPatternLists, name))
    return add_patterns(jit.*list->patterns, &line.jit_patterns, fmt::format("-Xjit:{}", name), value);

  if (option == "verbose") {
    jit.verbose = true;
  } else if (option == "inlining") {
    jit.log_inlining = true;
  } else if (option == "loops") {
    jit.log_loops = true;
  } else if (option == "perfmap") {
    jit.perf_map = true;
  } else {
    return fmt::format("Unrecognized option: -Xjit:{}. See --help for the options of -Xjit.", option);
  }
  return {};
}

Refusal parse_trace_option(TraceOptions& trace, std::string_view option) {
  std::string_view value = option;
  const std::string_view name = take_until(value, "=");
  if (name == "frames") return add_patterns(trace.frames, nullptr, "-Xtrace:frames", value);
  if (name == "log") return set_log_file(trace.log_file, "-Xtrace", value);
  return fmt::format("Unrecognized option: -Xtrace:{}. See --help for the options of -Xtrace.", option);
}

bool has_matched(const JitOptions& jit, std::string_view text) {
  for (const PatternList& list : kJitPatternLists)
    for (const MethodPattern& pattern : jit.*list.patterns)
      if (pattern.text() == text && pattern.ever_matched()) return true;
  return false;
}

}  // namespace

Refusal parse_jit_options(CommandLine& line, std::string_view text) {
  do {
    if (Refusal refusal = parse_sub_option(line, take_sub_option(text))) return refusal;
  } while (!text.empty());
  return {};
}

Refusal parse_trace_options(CommandLine& line, std::string_view text) {
  do {
    if (Refusal refusal = parse_trace_option(line.options.trace, take_sub_option(text))) return refusal;
  } while (!text.empty());
  return {};
}

std::vector<std::string> unmatched_patterns(const JitOptions& jit, std::span<const std::string> patterns) {
  std::vector<std::string> unmatched;
  for (const std::string& pattern : patterns)
    if (!has_matched(jit, pattern)) unmatched.push_back(pattern);
  return unmatched;
}

}  // namespace tamp
