#include "launcher/compare/changes.h"

#include <fmt/core.h>

#include <cmath>

#include "launcher/compare/statistics.h"
#include "runtime/inspect/reports/words.h"

namespace tamp::compare {
namespace {

constexpr size_t kMostContributions = 5;
constexpr double kSmallestChangedShare = 0.02;
constexpr double kStandardErrors = 2;

// An estimate from so many samples. One that was timed has none.
struct Sampled {
  double amount = 0;
  int64_t samples = 0;

  double variance() const { return samples != 0 ? amount * amount / static_cast<double>(samples) : 0; }
};
using Amounts = std::map<std::string, Sampled>;

// A hot method has the mean of all profiled runs, and the rest have the one that was kept.
Amounts times_of(const Comparison& comparison, const Mode& mode) {
  Amounts times;
  if (!mode.profile || !mode.split_ms) return times;
  for (const inspect::MethodTime& method : mode.profile->methods)
    times[method.name] = {method.self_ms(), method.samples};
  for (const HotMethod& method : comparison.hot_methods)
    times[method.name] = {method.share_in(mode).ms, method.share_in(mode).samples};
  times["[compiling]"] = {mode.split_ms->compiling};
  times["[collecting]"] = {mode.split_ms->collecting};
  return times;
}

// A site is known by its method, since an edit moves its line. `places` gets that line.
Amounts allocations_of(const inspect::AllocationProfile& allocations,
                       std::map<std::string, std::string>& places) {
  Amounts bytes;
  for (const inspect::AllocationSite& site : allocations.sites) {
    const std::string name = fmt::format("{} in {}", site.type, inspect::without_descriptor(site.method));
    if (!bytes.contains(name)) places[name] = site.place;
    bytes[name].amount += static_cast<double>(site.amount.bytes);
    bytes[name].samples += site.amount.samples;
  }
  return bytes;
}

// Those that differ by more than sampling explains, the largest first.
std::vector<Contribution> largest_differences(Amounts before, Amounts after, double least) {
  double total_before = 0, total_after = 0;
  for (const auto& [name, each] : after) {
    total_after += each.amount;
    before.try_emplace(name);
  }
  for (const auto& [name, each] : before) total_before += each.amount;
  least = std::max(least, kSmallestChangedShare * std::max(total_before, total_after));

  std::vector<Contribution> found;
  for (const auto& [name, old] : before) {
    const Sampled now = after[name];
    const double noise = kStandardErrors * std::sqrt(old.variance() + now.variance());
    if (std::abs(now.amount - old.amount) > std::max(noise, least))
      found.push_back({name, old.amount, now.amount});
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Contribution& each) { return std::abs(each.after - each.before); });
  found.resize(std::min(found.size(), kMostContributions));
  return found;
}

void add_contributions(Change& change, const Comparison& before, const Mode& old, const Comparison& after,
                       const Mode& now) {
  constexpr double kLeastMillis = 5, kLeastBytes = 1 << 20;
  if (!old.profile || !now.profile) return;
  change.methods = largest_differences(times_of(before, old), times_of(after, now), kLeastMillis);
  if (!old.profile->allocations || !now.profile->allocations) return;
  std::map<std::string, std::string> places;
  const Amounts old_bytes = allocations_of(*old.profile->allocations, places);
  change.allocation_sites =
      largest_differences(old_bytes, allocations_of(*now.profile->allocations, places), kLeastBytes);
  for (Contribution& site : change.allocation_sites) site.name += fmt::format(" ({})", places[site.name]);
}

// A busy machine slows most runs down, but seldom all, so the fastest must be over the limit too.
bool is_surely_over(const Change& change, const Mode& old, const Mode& now, double limit) {
  const double highest = 1 + limit;
  return change.wall_ms && change.wall_ms->low > highest &&
         std::ranges::min(now.runs, {}, &Run::wall_ms).wall_ms >
             highest * std::ranges::min(old.runs, {}, &Run::wall_ms).wall_ms;
}

}  // namespace

std::vector<Change> changes_between(const Comparison& before, const Comparison& after,
                                    std::optional<double> limit) {
  std::vector<Change> changes;
  for (const Mode& now : after.tamp_modes()) {
    const auto old = std::ranges::find(before.modes, now.name, &Mode::name);
    if (old == before.modes.end()) continue;
    Change& change = changes.emplace_back(Change{now.name, ratio_of(old->runs, now.runs, &Run::wall_ms),
                                                 ratio_of(old->runs, now.runs, &Run::cpu_ms),
                                                 ratio_of(old->runs, now.runs, &Run::peak_mb)});
    add_contributions(change, before, *old, after, now);
    change.is_over_limit = limit && is_surely_over(change, *old, now, *limit);
  }
  return changes;
}

bool may_be_over(const Change& change, double limit) {
  return change.wall_ms && change.wall_ms->high > 1 + limit;
}

}  // namespace tamp::compare
