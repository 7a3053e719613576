// The comparison as it appears on stdout.
#include <fmt/format.h>

#include <algorithm>

#include "launcher/compare/formats.h"

namespace tamp::compare {
namespace {

constexpr size_t kPrintedMethods = 10;
constexpr double kSmallestPrintedShare = 0.01;
constexpr size_t kQuotedBytes = 200;

std::string duration(double millis) {
  if (millis < 1) return "<1 ms";
  return millis < 1000 ? fmt::format("{:.0f} ms", millis) : fmt::format("{:.2f} s", millis / 1000);
}

std::string factor(double speedup) {
  return fmt::format("{:.{}f}×", speedup, speedup < 10 ? 2 : speedup < 100 ? 1 : 0);
}

// A figure, and a remark in a narrow column after it.
std::string cell(const std::string& figure, const std::string& remark = "") {
  return fmt::format("{:>11} {:>5}", figure, remark);
}

std::string time_cell(const Spread& time, const Mode& mode) {
  return cell(duration(time.median), mode.runs.size() > 1 ? fmt::format("±{:.0f}%", 100 * time.share()) : "");
}

std::string share_cell(double millis, double share) {
  return millis > 0 ? cell(duration(millis), fmt::format("{:.0f}%", 100 * share)) : cell("-");
}

template <typename MakeCell>
std::string row(const Comparison& comparison, std::string_view label, MakeCell make_cell) {
  std::string text = fmt::format("{:16}", label);
  for (const Mode& mode : comparison.modes)  // a long name widens its column
    text += fmt::format("{:>{}}", make_cell(mode), cell(' ' + mode.name).size());
  return text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
}

std::string mode_table(const Comparison& comparison) {
  const size_t runs = comparison.modes.front().runs.size();
  std::string text = row(comparison, runs > 1 ? fmt::format("Median of {}", runs) : "One run",
                         [](const Mode& mode) { return cell(mode.name); });
  text += row(comparison, "  wall time", [](const Mode& mode) { return time_cell(mode.wall_ms, mode); });
  text += row(comparison, "  CPU time", [](const Mode& mode) { return time_cell(mode.cpu_ms, mode); });
  text += row(comparison, "  peak memory",
              [](const Mode& mode) { return cell(fmt::format("{:.0f} MB", mode.peak_mb.median)); });
  return text + row(comparison, "  speed-up", [](const Mode& mode) { return cell(factor(mode.speedup)); });
}

std::string split_table(const Comparison& comparison) {
  if (!comparison.modes.front().split_ms) return "";
  std::string text = "\nWhere the CPU time goes\n";
  for (const inspect::Phase& phase : inspect::kPhases) {
    text += row(comparison, fmt::format("  {}", phase.label), [&](const Mode& mode) {
      if (!mode.split_ms) return cell("");
      const double millis = *mode.split_ms.*phase.millis;
      return share_cell(millis, millis / mode.split_ms->total());
    });
  }
  return text;
}

std::string_view without_descriptor(std::string_view name) { return name.substr(0, name.rfind('(')); }

// The descriptor stays only where it tells two methods apart.
std::string_view brief_name(const HotMethod& method, const std::vector<HotMethod>& all) {
  const std::string_view brief = without_descriptor(method.name);
  const auto is_namesake = [&](const HotMethod& other) { return without_descriptor(other.name) == brief; };
  return std::count_if(all.begin(), all.end(), is_namesake) > 1 ? method.name : brief;
}

std::string method_table(const Comparison& comparison) {
  constexpr const char* kRow = "{:16}{}{}{:>10}  {}\n";
  std::string rows;
  bool has_rough = false;
  for (size_t rank = 0; const HotMethod& method : comparison.hot_methods) {
    if (++rank > kPrintedMethods || method.interpreter.share + method.jit.share < kSmallestPrintedShare)
      break;
    has_rough |= method.speedup && method.is_rough;
    rows += fmt::format(kRow, fmt::format("  {}.", rank),
                        share_cell(method.interpreter.ms, method.interpreter.share),
                        share_cell(method.jit.ms, method.jit.share),
                        method.speedup ? (method.is_rough ? "~" : "") + factor(*method.speedup) : "-",
                        brief_name(method, comparison.hot_methods));
  }
  if (rows.empty()) return "";
  if (has_rough) rows += fmt::format("  ~ rests on fewer than {} samples\n", kSamplesToTrust);
  return '\n' +
         fmt::format(kRow, "Hottest methods", cell(comparison.modes[Comparison::kInterpreter].name),
                     cell(comparison.modes[Comparison::kJit].name), "speed-up", "method") +
         rows;
}

// Escaped, so that a program's output cannot steer the terminal.
std::string quoted(const std::optional<std::string>& line) {
  if (!line) return "(the output has ended)";
  return fmt::format("{:?}{}", line->substr(0, kQuotedBytes), line->size() > kQuotedBytes ? "..." : "");
}

std::string verdict(const Comparison& comparison) {
  const std::string& reference = comparison.modes.front().name;
  std::string text;
  for (const Difference& difference : comparison.output_differences) {
    const std::string other =
        difference.run > 1 ? fmt::format("{}, run {}", difference.mode, difference.run) : difference.mode;
    text += fmt::format("Output differs at line {0}:\n  {1:{5}}  {2}\n  {3:{5}}  {4}\n", difference.line,
                        reference, quoted(difference.expected), other, quoted(difference.found),
                        std::max(reference.size(), other.size()));
  }
  const bool is_same_output = comparison.output_differences.empty();
  if (comparison.failures.empty()) {
    text += is_same_output ? "Every run printed the same output and exited with 0.\n"
                           : "Every run exited with 0.\n";
  } else if (is_same_output) {
    text += "Every run printed the same output.\n";
  }
  for (const std::string& failure : comparison.failures) text += failure + '\n';
  for (const std::string& warning : comparison.warnings) text += warning + '\n';
  return text;
}

}  // namespace

std::string as_text(const Comparison& comparison) {
  return mode_table(comparison) + split_table(comparison) + method_table(comparison) + '\n' +
         verdict(comparison);
}

}  // namespace tamp::compare
