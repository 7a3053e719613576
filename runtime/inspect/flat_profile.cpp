// Prints a RunProfile as a table for people.
#include <fmt/core.h>

#include <cstdio>

#include "runtime/base/unicode.h"
#include "runtime/inspect/recording.h"

namespace tamp::inspect {
namespace {

std::string cell(double millis) { return millis > 0 ? fmt::format("{:.0f}", millis) : "-"; }

std::string split_rows(const TimeSplit& split) {
  std::string text;
  for (const Phase& phase : kPhases) {
    const double millis = split.*phase.millis;
    text += fmt::format("{:6.1f}% {:8.0f} ms  {}\n", 100 * millis / split.total(), millis, phase.label);
  }
  return text;
}

std::string method_rows(const RunProfile& profile) {
  const auto share = [&](double millis) {
    return fmt::format("{:.1f}%", 100 * millis / profile.split_ms.total());
  };
  constexpr const char* kRow = "{:>7} {:>8} {:>12} {:>9} {:>8} {:>7} {:>10} {:>13}  {}\n";
  std::string text = fmt::format(kRow, "self", "ms", "interpreted", "compiled", "inlined", "native",
                                 "optimised", "with callees", "method");
  size_t count = 0;
  double rest_ms = 0;
  for (const MethodTime& method : profile.methods) {
    if (method.samples == 0) break;
    if (++count > tuning::kFlatProfileRows) {
      rest_ms += method.self_ms();
      continue;
    }
    text += fmt::format(kRow, share(method.self_ms()), cell(method.self_ms()), cell(method.interpreted_ms),
                        cell(method.compiled_ms), cell(method.inlined_ms), cell(method.native_ms),
                        cell(method.optimized_ms), share(method.with_callees_ms), method.name);
  }
  if (count == 0) return "The run was too short to sample.\n";
  if (count <= tuning::kFlatProfileRows) return text;
  return text + fmt::format(kRow, share(rest_ms), cell(rest_ms), "", "", "", "", "", "",
                            fmt::format("and {} more", count - tuning::kFlatProfileRows));
}

}  // namespace

void print_flat_profile(const RunProfile& profile) {
  const std::string text =
      fmt::format("\nFlat profile: {:.0f} ms of CPU time, {} samples\n\n{}\n{}", profile.split_ms.total(),
                  profile.samples, split_rows(profile.split_ms), to_standard_utf8(method_rows(profile)));
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace tamp::inspect
