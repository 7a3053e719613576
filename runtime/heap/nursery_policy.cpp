#include "runtime/heap/nursery_policy.h"

#include <algorithm>

namespace tamp::heap {
namespace {

template <typename Number>
double ratio(Number part, Number whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<Number>(whole, 1));
}

}  // namespace

double Cycle::time_share() const { return ratio(collecting_nanos, running_nanos); }
double Cycle::surviving_share() const { return ratio(surviving_bytes, new_bytes); }

void NurseryPolicy::after_minor(const Cycle& cycle) {
  copies_survivors_ = cycle.surviving_share() <= tuning::kMaxCopiedShare;
  if (cut_.bytes != 0) return review_cut(cycle);
  consider_cut(cycle);
  resize(cycle);
}

void NurseryPolicy::resize(const Cycle& cycle) {
  if (cycle.time_share() > tuning::kGrowNurseryAboveShare) roomy_bytes_ *= 2;
  if (cycle.time_share() < tuning::kShrinkNurseryBelowShare) roomy_bytes_ /= 2;
  roomy_bytes_ = std::clamp(roomy_bytes_, tuning::kMinNurseryBytes, tuning::kMaxNurseryBytes);
}

void NurseryPolicy::consider_cut(const Cycle& cycle) {
  if (cycle.collecting_nanos <= tuning::kLongPauseNanos || long_pauses_to_bear_-- > 0) return;
  const double bytes =
      static_cast<double>(roomy_bytes_) * ratio(tuning::kBriefPauseNanos, cycle.collecting_nanos);
  cut_ = {.bytes = std::max(static_cast<size_t>(bytes), tuning::kMinCutNurseryBytes),
          .tolerated_share = cycle.surviving_share() * tuning::kToleratedRiseInSurvival};
  long_pauses_to_bear_ = 0;
}

// A cut also ends if it has become needless, and after a while in any case, since programs change.
void NurseryPolicy::review_cut(const Cycle& cycle) {
  cut_.new_bytes += cycle.new_bytes;
  cut_.surviving_bytes += cycle.surviving_bytes;
  const bool does_harm =
      ratio(cut_.surviving_bytes, std::max(cut_.new_bytes, roomy_bytes_)) > cut_.tolerated_share;
  const bool is_needless = cycle.collecting_nanos < tuning::kBriefPauseNanos / 8;
  if (does_harm) long_pauses_to_bear_ = tuning::kLongPausesAfterHarmfulCut;
  if (does_harm || is_needless || cut_.new_bytes > tuning::kNurseriesPerCut * roomy_bytes_) cut_ = {};
}

}  // namespace tamp::heap
