#include "runtime/inspect/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "runtime/base/system/machine.h"
#include "runtime/base/system/shell_commands.h"

namespace tamp::inspect {
namespace {

constexpr std::pair<std::string_view, bool ProfileRequest::*> kSwitches[] = {
    {"text", &ProfileRequest::prints_text},
    {"alloc", &ProfileRequest::shows_allocations},
    {"wall", &ProfileRequest::shows_waits},
    {"threads", &ProfileRequest::shows_threads}};
constexpr std::pair<std::string_view, std::string ProfileRequest::*> kPaths[] = {
    {"json", &ProfileRequest::json_file},
    {"html", &ProfileRequest::html_file},
    {"collapsed", &ProfileRequest::collapsed_file},
    {"sources", &ProfileRequest::source_path}};

std::optional<int64_t> parse_duration(std::string_view text) {
  constexpr std::pair<std::string_view, int64_t> kUnits[] = {
      {"ms", kNanosPerMilli}, {"s", kNanosPerSecond}, {"", kNanosPerSecond}, {"m", 60 * kNanosPerSecond}};
  constexpr double kLargestCount = 1e7;
  double count = -1;
  const char* end = std::from_chars(text.begin(), text.end(), count).ptr;
  for (const auto& [unit, nanos] : kUnits) {
    if (unit == std::string_view(end, text.end()) && count >= 0 && count <= kLargestCount)
      return static_cast<int64_t>(count * static_cast<double>(nanos));
  }
  return std::nullopt;
}

// A file's name may have a comma too. What follows it then has a dot or a slash, and no value.
size_t end_of_first_option(std::string_view list) {
  for (size_t comma = list.find(','); comma != std::string_view::npos; comma = list.find(',', comma + 1)) {
    const std::string_view next = list.substr(comma + 1, list.find(',', comma + 1) - comma - 1);
    if (next.find('=') != std::string_view::npos || next.find_first_of("./") == std::string_view::npos)
      return comma;
  }
  return list.size();
}

}  // namespace

std::optional<std::string> ProfileRequest::set(std::string_view name, std::optional<std::string_view> value) {
  for (const auto& [known, member] : kSwitches) {
    if (name != known) continue;
    this->*member = true;
    return value ? std::optional(fmt::format("{} takes no value", name)) : std::nullopt;
  }
  for (const auto& [known, member] : kPaths) {
    if (name != known) continue;
    this->*member = with_process_id(value.value_or(""));
    return (this->*member).empty() ? std::optional(fmt::format("{0} needs a path, as in {0}=FILE", name))
                                   : std::nullopt;
  }
  if (name == "sort") {
    sorts_with_callees = value == "callees";
    if (value != "callees" && value != "self") return "sort is either self or callees";
  } else if (name == "delay") {
    delay_nanos = parse_duration(value.value_or("")).value_or(-1);
    if (delay_nanos < 0) return "delay needs a time, such as 500ms, 30s or 2m";
  } else {
    return fmt::format(
        "'{}' is none of text, json=FILE, html=FILE, collapsed=FILE, alloc, wall, threads, sort=ORDER, "
        "delay=TIME and sources=PATH",
        name);
  }
  return std::nullopt;
}

std::optional<std::string> ProfileRequest::set_all(std::string_view separated_by_commas) {
  const size_t end = end_of_first_option(separated_by_commas);
  const std::string_view option = separated_by_commas.substr(0, end);
  const size_t equals = option.find('=');
  const auto value =
      equals != std::string_view::npos ? std::optional(option.substr(equals + 1)) : std::nullopt;
  if (auto mistake = set(option.substr(0, equals), value)) return mistake;
  return end < separated_by_commas.size() ? set_all(separated_by_commas.substr(end + 1)) : std::nullopt;
}

}  // namespace tamp::inspect
