#include "launcher/compare/comparison.h"

#include <fmt/core.h>

#include <algorithm>

namespace tamp::compare {
namespace {

// Below this, starting the VM is a good part of a run, and the profiler gets a few dozen samples at most.
constexpr double kShortestTellingMillis = 200;
// Runs on a quiet machine stay within a few percent of their median.
constexpr double kWidestTellingSpread = 0.1;
constexpr size_t kHotMethods = 20;
constexpr double kSmallestHotShare = 0.005;

Spread spread_of(const std::vector<Run>& runs, double Run::*figure) {
  std::vector<double> values(runs.size());
  std::transform(runs.begin(), runs.end(), values.begin(), [&](const Run& run) { return run.*figure; });
  std::sort(values.begin(), values.end());
  return {(values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.front(), values.back()};
}

void add_warnings(Comparison& comparison) {
  const Mode &first = comparison.modes.front(), &last = comparison.tamp_modes().back();
  std::vector<std::string>& warnings = comparison.warnings;
  const Mode& faster = last.speedup > 1 ? last : first;
  if (faster.wall_ms.median < kShortestTellingMillis) {
    warnings.push_back(
        fmt::format("Too short to judge: {} takes {:.0f} ms, so start-up and warm-up weigh heavily.",
                    faster.name, faster.wall_ms.median));
  }
  if (last.runs.size() == 1)
    warnings.emplace_back("One run of each mode cannot show how noisy the times are.");
  for (const Mode& mode : comparison.modes) {
    if (mode.wall_ms.share() <= kWidestTellingSpread) continue;
    warnings.push_back(fmt::format("Too noisy to judge: {} takes from {:.0f} to {:.0f} ms.", mode.name,
                                   mode.wall_ms.min, mode.wall_ms.max));
  }
  if (&first != &last && last.wall_ms.min <= first.wall_ms.max && first.wall_ms.min <= last.wall_ms.max)
    warnings.push_back(
        fmt::format("No clear difference: the times of {} and {} overlap.", first.name, last.name));
}

// Gives the mode, and each method's share in it, the means of the profiles.
void average(const Profiles& profiles, Mode& mode, std::map<std::string, HotMethod>& methods) {
  const auto count = static_cast<double>(profiles.size());
  inspect::TimeSplit split;
  for (const inspect::RunProfile& profile : profiles)
    for (const inspect::Phase& phase : inspect::kPhases)
      split.*phase.millis += profile.split_ms.*phase.millis / count;
  mode.split_ms = split;
  mode.profile = profiles.front();

  for (const inspect::RunProfile& profile : profiles) {
    for (const inspect::MethodTime& time : profile.methods) {
      if (time.samples == 0) continue;
      HotMethod& method = methods.try_emplace(time.name, HotMethod{time.name}).first->second;
      MethodShare share = method.share_in(mode);
      share.ms += time.self_ms() / count;
      share.share = share.ms / split.total();
      share.samples += time.samples;
      method.*HotMethod::member_for(mode) = share;
    }
  }
}

const inspect::MethodDetails* details_of(const std::string& name, const inspect::RunProfile& profile) {
  const auto found =
      std::find_if(profile.details.begin(), profile.details.end(),
                   [&](const inspect::MethodDetails& details) { return details.name == name; });
  return found != profile.details.end() ? &*found : nullptr;
}

// A method may be hot on average, and yet not among the hottest in the run whose profile is kept.
void add_missing_details(inspect::RunProfile& kept, const Profiles& all, const std::vector<HotMethod>& hot) {
  for (const inspect::RunProfile& profile : all) {
    std::map<int, int> copied = {{inspect::kNoIndex, inspect::kNoIndex}};  // compilations
    for (const HotMethod& method : hot) {
      const inspect::MethodDetails* details = details_of(method.name, profile);
      if (details == nullptr || details_of(method.name, kept) != nullptr) continue;
      const auto [entry, is_new] = copied.try_emplace(details->compilation, kept.compilations.size());
      if (is_new) kept.compilations.push_back(profile.compilations[details->compilation]);
      kept.details.emplace_back(*details).compilation = entry->second;
    }
  }
}

}  // namespace

std::optional<MethodShare> HotMethod::*HotMethod::member_for(const Mode& mode) {
  constexpr std::optional<MethodShare> HotMethod::*kByTier[] = {&HotMethod::interpreter,
                                                                &HotMethod::templates, &HotMethod::jit};
  return kByTier[std::ranges::find(kTiers, mode.name, &Tier::option) - kTiers];
}

double HotMethod::sum_of_shares() const {
  double sum = 0;
  for (const std::optional<MethodShare>& in_mode : {interpreter, templates, jit})
    sum += in_mode ? in_mode->share : 0;
  return sum;
}

void summarise_runs(Comparison& comparison) {
  for (Mode& mode : comparison.modes) {
    mode.wall_ms = spread_of(mode.runs, &Run::wall_ms);
    mode.cpu_ms = spread_of(mode.runs, &Run::cpu_ms);
    mode.peak_mb = spread_of(mode.runs, &Run::peak_mb);
    mode.speedup = comparison.modes.front().wall_ms.median / mode.wall_ms.median;
  }
  if (comparison.failures.empty()) add_warnings(comparison);
}

void summarise_profiles(Comparison& comparison, const std::vector<Profiles>& by_mode) {
  std::map<std::string, HotMethod> methods;
  for (size_t i = 0; i < by_mode.size(); i++) average(by_mode[i], comparison.modes[i], methods);

  const std::span<const Mode> modes = comparison.tamp_modes();
  std::vector<HotMethod>& hot = comparison.hot_methods;
  for (auto& [name, method] : methods) {
    for (const Mode& mode : modes) method.*HotMethod::member_for(mode) = method.share_in(mode);
    const MethodShare first = method.share_in(modes.front()), last = method.share_in(modes.back());
    if (modes.size() > 1 && first.ms > 0 && last.ms > 0) method.speedup = first.ms / last.ms;
    method.is_rough = std::min(first.samples, last.samples) < kSamplesToTrust;
    if (method.sum_of_shares() >= kSmallestHotShare) hot.push_back(method);
  }
  // By shares, or the slowest mode alone would decide.
  std::ranges::stable_sort(hot, std::greater(), &HotMethod::sum_of_shares);
  hot.resize(std::min(hot.size(), kHotMethods));
  for (size_t i = 0; i < by_mode.size(); i++)
    if (auto& kept = comparison.modes[i].profile) add_missing_details(*kept, by_mode[i], hot);
}

}  // namespace tamp::compare
