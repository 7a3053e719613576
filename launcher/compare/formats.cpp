// The page is a fixed text around the JSON, and draws itself: see page/.
#include "launcher/compare/formats.h"

#include <fmt/core.h>
#include <cmath>
#include "runtime/inspect/run_profile_json.h"

extern const char kComparisonPage[];  // made by page/embed

namespace tamp::compare {

JSON_FIELDS(Run, wall_ms, cpu_ms, peak_mb, exit_code)
JSON_FIELDS(Spread, median, min, max)
JSON_FIELDS(Mode, name, command, runs, wall_ms, cpu_ms, peak_mb, speedup, split_ms, profile)
JSON_FIELDS(MethodShare, ms, share, samples)
JSON_FIELDS_AND_OPTIONAL(HotMethod, (templates), name, interpreter, jit, speedup, is_rough)
JSON_FIELDS(Difference, mode, run, line, expected, found)
JSON_FIELDS(SourceLine, line, text)
JSON_FIELDS(Ratio, before, after, ratio, low, high)
JSON_FIELDS(Contribution, name, before, after)
JSON_FIELDS(Change, mode, wall_ms, cpu_ms, peak_mb, methods, allocation_sites, is_over_limit)
JSON_FIELDS(BeforeAndAfter, baseline, limit, changes)
JSON_FIELDS_AND_OPTIONAL(Comparison, (before_and_after), version, arguments, modes, hot_methods,
                         output_differences, failures, warnings, sources)

namespace {

// The library casts a number to its field's type unchecked. No figure is huge, and none that is large or
// negative needs its fraction, without which every cast is defined.
bool make_numbers_safe(nlohmann::json& value, int depth = 0) {
  constexpr double kLargestFigure = 1e15;
  constexpr int kDeepestNesting = 20;
  if (value.is_structured())
    return depth < kDeepestNesting && std::all_of(value.begin(), value.end(), [&](nlohmann::json& each) {
             return make_numbers_safe(each, depth + 1);
           });
  const double number = value.is_number() ? value.get<double>() : 0;
  if (std::abs(number) > kLargestFigure) return false;
  if (number <= -1 || number > INT32_MAX) value = std::llround(number);
  return true;
}

}  // namespace

std::optional<inspect::RunProfile> parse_profile(const std::string& json) {
  const auto value = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false);
  return value.is_discarded() ? std::nullopt : std::optional(value.get<inspect::RunProfile>());
}

Comparison comparison_of(inspect::RunProfile profile) {
  const bool has_jit = profile.split_ms.compiled + profile.split_ms.compiling > 0;
  Mode mode = {.name = has_jit ? std::end(kTiers)[-1].option : kTiers[0].option,
               .split_ms = profile.split_ms};
  mode.profile = std::move(profile);
  Comparison comparison;
  comparison.modes.push_back(std::move(mode));
  return comparison;
}

std::optional<std::string> parse_saved_run(const std::string& json, Comparison& comparison) try {
  auto value = nlohmann::json::parse(json);
  if (!value.is_object() || !value.contains("version")) return "it is neither a comparison nor a profile";
  if (const auto version = value["version"].get<double>(); version != inspect::kFormatVersion) {
    return fmt::format("its format is version {}, and this tamp reads version {}{}", version,
                       inspect::kFormatVersion,
                       version > inspect::kFormatVersion ? ". A newer tamp has written it" : "");
  }
  if (!make_numbers_safe(value)) return "it is damaged: it has an impossible figure";
  comparison =
      value.contains("split_ms") ? comparison_of(value.get<inspect::RunProfile>()) : value.get<Comparison>();
  return std::nullopt;
} catch (const nlohmann::json::exception& error) {
  constexpr size_t kMostBytes = 200;  // it may quote a whole file
  const std::string_view cause = error.what();
  return fmt::format("it is damaged: {}", cause.substr(cause.find("] ") + 2, kMostBytes));
}

std::string as_json(const Comparison& comparison) { return inspect::json_text(comparison); }

std::string as_html(const Comparison& comparison) {
  std::string data;
  for (const char c : as_json(comparison)) {  // without a '<', no string can end the script element
    if (c == '<') {
      data += "\\u003c";
    } else {
      data += c;
    }
  }
  constexpr std::string_view kMark = "/* COMPARISON */";
  std::string page = kComparisonPage;
  return page.replace(page.find(kMark), kMark.size(), data);
}

}  // namespace tamp::compare
