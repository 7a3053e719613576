#include "launcher/compare/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include "launcher/compare/formats.h"
#include "launcher/compare/output.h"
#include "launcher/options/option_text.h"

namespace tamp::compare {
namespace {

// A mode is profiled again until it has about a second of samples.
constexpr int64_t kEnoughSamples = 250;
constexpr int kShownErrorLines = 20;

}  // namespace

void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{}", text);
}

void Session::add_tamp_mode(const std::string& option) {
  result.modes.push_back({option, program_.tamp_command(java_, {option})});
}

void Session::add_other_vm(const std::string& command) {
  result.modes.push_back({command, program_.other_command(command)});
}

void Session::time_once(size_t mode, int planned_runs) {
  Mode& timed = result.modes[mode];
  show_progress(
      fmt::format("Timing {}{}, run {} of {}", prefix_, timed.name, timed.runs.size() + 1, planned_runs));
  FinishedRun run = run_program(timed.command, input_);
  timed.runs.push_back(run.measured);
  check_exit(run, timed.name);
  if (!first_output_) {
    first_output_ = std::move(run.output);
  } else {
    check_output(run.output, timed);
  }
}

void Session::end_round() {
  const auto agrees = [&](const Mode& mode) {
    return mode.runs.back().exit_code == result.modes.front().runs.back().exit_code;
  };
  if (!std::ranges::all_of(result.modes, agrees)) result.failures.emplace_back("The exit codes differ.");
}

void Session::check_output(const TemporaryFile& output, const Mode& mode) {
  std::vector<Difference>& known = result.output_differences;
  if (std::ranges::count(known, mode.name, &Difference::mode) != 0 || !first_output_) return;
  std::optional<Difference> difference = first_difference(*first_output_, output);
  if (!difference) return;
  difference->mode = mode.name;
  difference->run = static_cast<int>(mode.runs.size());
  known.push_back(*difference);
}

void Session::check_exit(const FinishedRun& run, const std::string& name) {
  if (run.measured.exit_code == 0) return;
  result.failures.push_back(
      fmt::format("{}{} failed with exit code {}.", prefix_, name, run.measured.exit_code));
  show_progress("");
  for (const std::string& line : first_lines(run.errors, kShownErrorLines))
    fmt::print(stderr, "{}{}: {}\n", prefix_, name, line);
}

void Session::profile(int most_runs) {
  std::vector<Profiles> by_mode;
  for (const Mode& mode : result.tamp_modes()) {
    Profiles& profiles = by_mode.emplace_back();
    for (int64_t samples = 0; samples < kEnoughSamples && std::ssize(profiles) < most_runs;) {
      std::optional<inspect::RunProfile> profile =
          result.failures.empty() ? profile_once(mode) : std::nullopt;
      if (!profile) break;
      samples += profile->samples;
      profiles.push_back(std::move(*profile));
    }
    if (profiles.empty()) return;
  }
  summarise_profiles(result, by_mode);
}

std::optional<inspect::RunProfile> Session::profile_once(const Mode& mode) {
  show_progress("Profiling " + prefix_ + mode.name);
  const TemporaryFile file;
  const FinishedRun run =
      run_program(program_.tamp_command(java_, {mode.name, "-Xprof:alloc,json=" + file.path()}), input_);
  check_exit(run, mode.name + " -Xprof");
  std::optional<inspect::RunProfile> profile = parse_profile(read_file(file.path()).value_or(""));
  if (!profile) result.warnings.push_back(mode.name + " ended without writing a profile.");
  return profile;
}

}  // namespace tamp::compare
