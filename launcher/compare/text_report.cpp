// The comparison as it appears on stdout.
#include <fmt/format.h>

#include <algorithm>

#include "launcher/compare/changes.h"
#include "launcher/compare/formats.h"
#include "runtime/inspect/reports/words.h"

namespace tamp::compare {
namespace {

using inspect::printable, inspect::without_descriptor;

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
std::string cells(std::span<const Mode> modes, std::string_view label, MakeCell make_cell) {
  std::string text = fmt::format("{:16}", label);
  for (const Mode& mode : modes)  // a long name widens its column
    text += fmt::format("{:>{}}", make_cell(mode), cell(' ' + mode.name).size());
  return text;
}

template <typename MakeCell>
std::string row(const Comparison& comparison, std::string_view label, MakeCell make_cell) {
  const std::string text = cells(comparison.modes, label, make_cell);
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
  if (comparison.modes.size() == 1) return text;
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

// The descriptor stays only where it tells two methods apart.
std::string_view brief_name(const HotMethod& method, const std::vector<HotMethod>& all) {
  const std::string_view brief = without_descriptor(method.name);
  const auto is_namesake = [&](const HotMethod& other) { return without_descriptor(other.name) == brief; };
  return std::count_if(all.begin(), all.end(), is_namesake) > 1 ? std::string_view(method.name) : brief;
}

std::string method_table(const Comparison& comparison) {
  const std::span<const Mode> modes = comparison.tamp_modes();
  const auto ending = [&](std::string_view speedup, std::string_view name) {
    return modes.size() > 1 ? fmt::format("{:>10}  {}\n", speedup, name) : fmt::format("  {}\n", name);
  };
  std::string rows;
  bool has_rough = false;
  for (size_t rank = 0; const HotMethod& method : comparison.hot_methods) {
    if (++rank > kPrintedMethods || method.sum_of_shares() < kSmallestPrintedShare) break;
    has_rough |= method.speedup && method.is_rough;
    rows += cells(modes, fmt::format("  {}.", rank), [&](const Mode& mode) {
      return share_cell(method.share_in(mode).ms, method.share_in(mode).share);
    });
    rows += ending(method.speedup ? (method.is_rough ? "~" : "") + factor(*method.speedup) : "-",
                   printable(brief_name(method, comparison.hot_methods)));
  }
  if (rows.empty()) return "";
  if (has_rough) rows += fmt::format("  ~ rests on fewer than {} samples\n", kSamplesToTrust);
  return '\n' + cells(modes, "Hottest methods", [](const Mode& mode) { return cell(mode.name); }) +
         ending("speed-up", "method") + rows;
}

std::string findings(const Comparison& comparison) {
  const Mode& mode = comparison.tamp_modes().back();
  if (!mode.profile || mode.profile->findings.empty()) return "";
  return fmt::format("Findings under {}\n{}\n", mode.name, inspect::findings_text(mode.profile->findings));
}

std::string rise(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

std::string ratio_row(const char* label, const std::optional<Ratio>& ratio, std::string (*word)(double)) {
  if (!ratio) return "";
  const std::string interval =
      ratio->low && ratio->high ? fmt::format("   {} to {}", rise(*ratio->low), rise(*ratio->high)) : "";
  return fmt::format("  {:14}{:>11}{:>11}{:>10}{}\n", label, word(ratio->before), word(ratio->after),
                     rise(ratio->ratio), interval);
}

std::string contribution_rows(const char* label, const std::vector<Contribution>& rows,
                              std::string (*word)(double)) {
  std::string text;
  for (const auto& [name, before, after] : rows) {
    text += fmt::format("  {:14}{:>11}{:>11}{:>10}   {}\n", text.empty() ? label : "",
                        before > 0 ? word(before) : "-", after > 0 ? word(after) : "-",
                        (after > before ? "+" : "-") + word(std::abs(after - before)),
                        printable(name.ends_with(')') ? std::string_view(name) : without_descriptor(name)));
  }
  return text;
}

std::string change_tables(const BeforeAndAfter& both) {
  std::string text = fmt::format("\nChanges since {}\n", printable(both.baseline));
  for (const Change& change : both.changes) {
    text += fmt::format("{:16}{:>11}{:>11}{:>10}   95% interval\n", change.mode, "before", "after", "change");
    text += ratio_row("wall time", change.wall_ms, duration) + ratio_row("CPU time", change.cpu_ms, duration);
    text +=
        ratio_row("peak memory", change.peak_mb, [](double size) { return fmt::format("{:.0f} MB", size); });
    text += contribution_rows("time in", change.methods, duration);
    text += contribution_rows("allocated", change.allocation_sites,
                              [](double bytes) { return inspect::size_text(static_cast<int64_t>(bytes)); });
  }
  return text;
}

std::string gate_verdict(const BeforeAndAfter& both) {
  if (!both.limit) return "";
  std::string text;
  for (const Change& change : both.changes) {
    const char* verdict =
        change.is_over_limit ? "Failed: {} is more than {:g}% slower.\n"
        : may_be_over(change, *both.limit)
            ? "Passed in doubt: the runs of {} are too noisy or too close to {:g}% to tell.\n"
            : "Passed: {} is not more than {:g}% slower.\n";
    text += fmt::format(fmt::runtime(verdict), change.mode, 100 * *both.limit);
  }
  return text;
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
  const std::optional<BeforeAndAfter>& both = comparison.before_and_after;
  return findings(comparison) + mode_table(comparison) + split_table(comparison) + method_table(comparison) +
         (both ? change_tables(*both) : "") + '\n' + verdict(comparison) + (both ? gate_verdict(*both) : "");
}

}  // namespace tamp::compare
