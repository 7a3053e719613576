#include "launcher/compare/baseline.h"

#include <fmt/format.h>
#include <malloc.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "launcher/compare/formats.h"
#include "launcher/options/option_text.h"
#include "runtime/inspect/reports/words.h"

namespace tamp::compare {
namespace {

using Fault = std::optional<std::string>;

bool is_sensible(const Run& run) { return run.wall_ms > 0 && run.cpu_ms >= 0 && run.peak_mb >= 0; }

Fault read_baseline(const Request& request, Comparison& baseline) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(request.baseline_file, ignored);
  if (is_directory(status) || is_character_file(status)) return "it is no file";
  const std::optional<std::string> text = read_file(request.baseline_file);
  if (!text) return std::strerror(errno);
  if (Fault fault = parse_saved_run(*text, baseline)) return fault;
  return find_fault(baseline, request);
}

// Linux starts a child's peak memory at this process's, which reading the file has raised.
void forget_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

}  // namespace

Fault find_fault(const Comparison& baseline, const Request& request) {
  if (!baseline.failures.empty()) return "it records runs that failed";
  bool has_common_mode = false;
  for (const Mode& mode : baseline.tamp_modes()) {
    if (!std::ranges::all_of(mode.runs, is_sensible)) return "it is damaged: a run has an impossible figure";
    if (!request.modes.empty() && std::ranges::count(request.modes, mode.name) == 0) continue;
    has_common_mode = true;
    if (request.most_slow_down && mode.runs.size() < 2)
      return "--fail-above needs two timed runs or more in it. Make it with --compare --json";
  }
  return has_common_mode ? Fault() : "it has none of the modes that are to run";
}

std::optional<Comparison> load_baseline(const Request& request) {
  Comparison baseline;
  if (const Fault fault = read_baseline(request, baseline)) {
    fmt::print(stderr, "tamp: cannot use {} as a baseline: {}\n", request.baseline_file,
               inspect::printable(*fault));
    return std::nullopt;
  }
  baseline.sources.clear();
  for (Mode& mode : baseline.modes) {
    if (!mode.profile) continue;
    std::erase_if(mode.profile->methods,
                  [](const inspect::MethodTime& method) { return method.samples == 0; });
    mode.profile =
        inspect::RunProfile{.methods = mode.profile->methods, .allocations = mode.profile->allocations};
  }
  forget_peak_memory();
  return baseline;
}

std::vector<std::string> warnings_about(const Comparison& baseline, const std::string& file,
                                        const Comparison& now) {
  if (baseline.modes.front().runs.empty())
    return {fmt::format(
        "{} is a profile, with no timed runs and no arguments, so only its samples are compared.", file)};
  std::vector<std::string> warnings;
  if (baseline.arguments != now.arguments)
    warnings.push_back(fmt::format("The arguments differ: {} was made with {}", file,
                                   inspect::printable(fmt::to_string(fmt::join(baseline.arguments, " ")))));
  for (const Mode& mode : now.tamp_modes()) {
    if (std::ranges::count(baseline.modes, mode.name, &Mode::name) == 0)
      warnings.push_back(fmt::format("{} has no runs of {}.", file, mode.name));
  }
  return warnings;
}

}  // namespace tamp::compare
