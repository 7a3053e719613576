// `tamp --compare`: times a program in each mode, then profiles it in runs of their own, and reports.
// The `java` command hands over to this one, with its home as the first argument.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "launcher/compare/formats.h"
#include "launcher/compare/output.h"
#include "launcher/compare/process.h"
#include "launcher/compare/sources.h"
#include "launcher/options/option_text.h"
#include "runtime/base/replace_file.h"

namespace tamp::compare {
namespace {

constexpr int kUsageError = 2;
// A mode is profiled again, as often as it was timed at most, until it has about a second of samples.
constexpr int64_t kEnoughSamples = 250;
constexpr int kShownErrorLines = 20;

// An empty text clears the line.
void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{}", text);
}

class Session {
 public:
  Session(const Request& request, const std::string& home) : request_(request), home_(home) {
    result_.arguments = request.vm_options;
    result_.arguments.insert(result_.arguments.end(), request.program.begin(), request.program.end());
    for (const char* name : {"-Xint", "-Xjit"}) result_.modes.push_back({name, tamp_command({name})});
    for (const std::string& vm : request.other_vms) result_.modes.push_back({vm, request.other_command(vm)});
  }

  const Comparison& compare() {
    for (int round = 1; round <= request_.runs && result_.failures.empty(); round++) time_each_mode(round);
    summarise_runs(result_);
    const Profiles interpreter = profile(result_.modes[Comparison::kInterpreter]);
    const Profiles jit = profile(result_.modes[Comparison::kJit]);
    if (!interpreter.empty() && !jit.empty()) summarise_profiles(result_, interpreter, jit);
    if (!request_.json_file.empty() || !request_.html_file.empty()) {
      show_progress("Looking for sources");
      add_sources(result_, request_, home_, input_);
    }
    show_progress("");
    return result_;
  }

 private:
  Words tamp_command(const Words& mode) const { return request_.tamp_command(home_ + "/bin/java", mode); }

  // The modes take turns, so that a change in the machine's speed affects them alike.
  void time_each_mode(int round) {
    for (Mode& mode : result_.modes) {
      show_progress(fmt::format("Timing {}, run {} of {}", mode.name, round, request_.runs));
      FinishedRun run = run_program(mode.command, input_);
      mode.runs.push_back(run.measured);
      check_exit(run, mode.name);
      if (!first_output_) {
        first_output_ = std::move(run.output);
      } else {
        check_output(run.output, mode);
      }
    }
    const auto agrees = [&](const Mode& mode) {
      return mode.runs.back().exit_code == result_.modes.front().runs.back().exit_code;
    };
    if (!std::all_of(result_.modes.begin(), result_.modes.end(), agrees))
      result_.failures.emplace_back("The exit codes differ.");
  }

  void check_output(const TemporaryFile& output, const Mode& mode) {
    std::vector<Difference>& known = result_.output_differences;
    if (std::any_of(known.begin(), known.end(), [&](const Difference& one) { return one.mode == mode.name; }))
      return;
    std::optional<Difference> difference = first_difference(*first_output_, output);
    if (!difference) return;
    difference->mode = mode.name;
    difference->run = static_cast<int>(mode.runs.size());
    known.push_back(*difference);
  }

  void check_exit(const FinishedRun& run, const std::string& name) {
    if (run.measured.exit_code == 0) return;
    result_.failures.push_back(fmt::format("{} failed with exit code {}.", name, run.measured.exit_code));
    show_progress("");
    for (const std::string& line : first_lines(run.errors, kShownErrorLines))
      fmt::print(stderr, "{}: {}\n", name, line);
  }

  Profiles profile(const Mode& mode) {
    Profiles profiles;
    for (int64_t samples = 0; samples < kEnoughSamples && std::ssize(profiles) < request_.runs;) {
      std::optional<inspect::RunProfile> profile =
          result_.failures.empty() ? profile_once(mode) : std::nullopt;
      if (!profile) break;
      samples += profile->samples;
      profiles.push_back(std::move(*profile));
    }
    return profiles;
  }

  std::optional<inspect::RunProfile> profile_once(const Mode& mode) {
    show_progress("Profiling " + mode.name);
    const TemporaryFile file;
    const FinishedRun run = run_program(tamp_command({mode.name, "-Xprof:json=" + file.path()}), input_);
    check_exit(run, mode.name + " -Xprof");
    std::optional<inspect::RunProfile> profile = parse_profile(read_file(file.path()).value_or(""));
    if (!profile) result_.warnings.push_back(mode.name + " ended without writing a profile.");
    return profile;
  }

  const Request& request_;
  const std::string& home_;
  SharedInput input_;
  std::optional<TemporaryFile> first_output_;
  Comparison result_;
};

// This comes before the runs, so that a mistyped name does not waste them.
void check_report_file(const std::string& path) {
  if (!path.empty() && !can_write_file(path)) give_up("write " + path, errno);
}

void write_report(const std::string& path, std::string (*format)(const Comparison&),
                  const Comparison& comparison) {
  if (!path.empty() && !replace_file(path, format(comparison))) give_up("write " + path, errno);
}

int run(const std::string& home, std::span<char* const> arguments) {
  const std::optional<Request> request = parse_request(arguments);
  if (!request) return kUsageError;
  check_report_file(request->json_file);
  check_report_file(request->html_file);
  pass_on_ending_signals();
  Session session(*request, home);
  const Comparison& comparison = session.compare();
  std::fputs(as_text(comparison).c_str(), stdout);
  std::fflush(stdout);
  write_report(request->json_file, as_json, comparison);
  write_report(request->html_file, as_html, comparison);
  return comparison.failures.empty() ? 0 : 1;
}

}  // namespace
}  // namespace tamp::compare

int main(int argc, char** argv) {
  return argc < 2 ? tamp::compare::kUsageError : tamp::compare::run(argv[1], {argv + 2, argv + argc});
}
