// What --compare found, as plain data, and the statistics that derive it from the runs. The members are the
// fields of the JSON format, and docs/profile-format.md explains each.
#pragma once

#include <map>
#include <optional>

#include <algorithm>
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

  bool is_tamp() const { return std::ranges::count(kTiers, name, &Tier::option) != 0; }
};

struct MethodShare {
  double ms = 0, share = 0;
  int64_t samples = 0;
};

struct HotMethod {
  std::string name;
  std::optional<MethodShare> interpreter, templates, jit;
  std::optional<double> speedup;
  bool is_rough = false;

  // For one of tamp's modes. The member is empty if that was not run.
  static std::optional<MethodShare> HotMethod::*member_for(const Mode& mode);
  MethodShare share_in(const Mode& mode) const { return (this->*member_for(mode)).value_or(MethodShare()); }
  double sum_of_shares() const;
};

// A figure now, over what it was.
struct Ratio {
  double before = 0, after = 0;
  double ratio = 1;
  std::optional<double> low, high;  // the ends of its confidence interval
};

// Milliseconds or bytes.
struct Contribution {
  std::string name;
  double before = 0, after = 0;
};

struct Change {
  std::string mode;
  std::optional<Ratio> wall_ms, cpu_ms, peak_mb;
  std::vector<Contribution> methods, allocation_sites;
  bool is_over_limit = false;
};

struct BeforeAndAfter {
  std::string baseline;
  std::optional<double> limit;
  std::vector<Change> changes;

  bool is_over_limit() const { return std::ranges::any_of(changes, &Change::is_over_limit); }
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
  int version = inspect::kFormatVersion;
  Words arguments;
  std::vector<Mode> modes;  // tamp's come first
  std::vector<HotMethod> hot_methods;
  std::vector<Difference> output_differences;
  std::vector<std::string> failures;
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<SourceLine>> sources;
  std::optional<BeforeAndAfter> before_and_after;

  std::span<const Mode> tamp_modes() const {
    return {modes.begin(), std::ranges::find_if_not(modes, &Mode::is_tamp)};
  }
};

// Fills in each mode's figures from its runs, and warns where they say little.
void summarise_runs(Comparison& comparison);

using Profiles = std::vector<inspect::RunProfile>;
// There is at least one profile for each of tamp's modes.
void summarise_profiles(Comparison& comparison, const std::vector<Profiles>& by_mode);

}  // namespace tamp::compare
