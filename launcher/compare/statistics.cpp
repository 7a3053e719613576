// Yuen and Dixon's interval for trimmed means, on the logarithms of the figures. A busy machine only ever
// adds to a figure, so only the highest are trimmed. The two sides share one estimate of the noise, since a
// saved baseline has too few runs for one of its own.
#include "launcher/compare/statistics.h"

#include <cmath>
#include <numeric>

namespace tamp::compare {
namespace {

struct TrimmedMean {
  double mean = 0;
  double kept = 0;     // how many runs it rests on
  double squares = 0;  // of the deviations, with the trimmed runs at the highest that was kept
};

TrimmedMean trimmed_mean(const std::vector<Run>& runs, double Run::*figure) {
  std::vector<double> logs;
  logs.reserve(runs.size());
  for (const Run& run : runs) logs.push_back(std::log(std::max(run.*figure, 1e-3)));
  std::ranges::sort(logs);
  const size_t kept = logs.size() - logs.size() * 2 / 5;
  TrimmedMean result = {.kept = static_cast<double>(kept)};
  result.mean = std::accumulate(logs.data(), logs.data() + kept, 0.0) / result.kept;
  std::fill(logs.data() + kept, logs.data() + logs.size(), logs[kept - 1]);
  const double winsorized_mean =
      std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size());
  for (const double value : logs) result.squares += std::pow(value - winsorized_mean, 2);
  return result;
}

// The 97.5th percentile of Student's distribution.
double t_quantile(double degrees_of_freedom) {
  constexpr double kFirst[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
  constexpr double kNormal = 1.960, kExcess = 2.7;
  const auto whole = static_cast<size_t>(degrees_of_freedom);
  return whole <= std::size(kFirst) ? kFirst[whole - 1] : kNormal + kExcess / degrees_of_freedom;
}

}  // namespace

std::optional<Ratio> ratio_of(const std::vector<Run>& before, const std::vector<Run>& after,
                              double Run::*figure) {
  if (before.empty() || after.empty()) return std::nullopt;
  const TrimmedMean old = trimmed_mean(before, figure), now = trimmed_mean(after, figure);
  Ratio ratio = {std::exp(old.mean), std::exp(now.mean), std::exp(now.mean - old.mean)};
  if (old.kept < 2 || now.kept < 2) return ratio;
  const double degrees_of_freedom = old.kept + now.kept - 2;
  const double variance = (old.squares + now.squares) / degrees_of_freedom * (1 / old.kept + 1 / now.kept);
  const double margin = std::exp(t_quantile(degrees_of_freedom) * std::sqrt(variance));
  ratio.low = ratio.ratio / margin;
  ratio.high = ratio.ratio * margin;
  return ratio;
}

}  // namespace tamp::compare
