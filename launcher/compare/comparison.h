// What --compare found, as plain data, and the statistics that derive it from the runs. The members are the
// fields of the JSON format, and docs/profile-format.md explains each.
#pragma once

#include <map>
#include <optional>

#include "launcher/compare/request.h"
#include "runtime/inspect/run_profile.h"

namespace tamp::compare {

inline constexpr int kSignalExitBase = 128;  // as in a shell
// A method's time is known to within about a third from so many samples.
inline constexpr int kSamplesToTrust = 10;

struct Run {
  double wall_ms = 0, cpu_ms = 0, peak_mb = 0;
  int exit_code = 0;
};

struct Spread {
  double median = 0, min = 0, max = 0;

  double share() const { return (max - min) / 2 / median; }  // what follows the ±
};

struct Mode {
  std::string name;
  Words command;
  std::vector<Run> runs;
  Spread wall_ms, cpu_ms, peak_mb;
  double speedup = 1;
  std::optional<inspect::TimeSplit> split_ms;
  std::optional<inspect::RunProfile> profile;
};

struct MethodShare {
  double ms = 0, share = 0;
  int64_t samples = 0;
};

struct HotMethod {
  std::string name;
  MethodShare interpreter, jit;
  std::optional<double> speedup;
  bool is_rough = false;
};

struct Difference {
  std::string mode;
  int run = 0;
  int64_t line = 0;
  std::optional<std::string> expected, found;  // a long line is cut; nothing where the output has ended
};

struct SourceLine {
  int line = 0;
  std::string text;
};

struct Comparison {
  static constexpr int kInterpreter = 0, kJit = 1;  // in `modes`

  int version = inspect::kFormatVersion;
  Words arguments;
  std::vector<Mode> modes;
  std::vector<HotMethod> hot_methods;
  std::vector<Difference> output_differences;
  std::vector<std::string> failures;
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<SourceLine>> sources;
};

// Fills in each mode's figures from its runs, and warns where they say little.
void summarise_runs(Comparison& comparison);

using Profiles = std::vector<inspect::RunProfile>;
// Both modes have at least one.
void summarise_profiles(Comparison& comparison, const Profiles& interpreter, const Profiles& jit);

}  // namespace tamp::compare
