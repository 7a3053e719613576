#include "runtime/heap/collection/nursery_policy.h"

#include <algorithm>
#include <utility>

namespace tamp::heap {
namespace {

template <typename Number>
double ratio(Number part, Number whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<Number>(whole, 1));
}

size_t cut_bytes(size_t bytes, double factor) {
  return std::max(static_cast<size_t>(static_cast<double>(bytes) * factor), tuning::kMinCutNurseryBytes);
}

}  // namespace

double Cycle::time_share() const { return ratio(collecting_nanos, running_nanos); }
double Cycle::surviving_share() const { return ratio(surviving_bytes, new_bytes); }

void NurseryPolicy::after_minor(const Cycle& cycle, size_t old_bytes) {
  copies_survivors_ = cycle.surviving_share() <= tuning::kMaxCopiedShare;
  allocates_slowly_ = std::cmp_less(cycle.new_bytes, cycle.running_nanos * tuning::kSlowBytesPerNano);
  recent_.running_nanos += cycle.running_nanos;
  recent_.collecting_nanos += cycle.collecting_nanos + cycle.stopped_threads * tuning::kNanosToStopAThread;
  recent_cycles_++;
  if (cut_.bytes != 0)
    review_cut(cycle);
  else
    consider_cut(cycle);
  if (cut_.bytes == 0 && recent_cycles_ >= tuning::kCyclesPerResizing) resize(old_bytes);
}

// The more it would add to the program's memory, the more time must be at stake for the nursery to double.
void NurseryPolicy::resize(size_t old_bytes) {
  const double share = std::exchange(recent_, {}).time_share();
  recent_cycles_ = 0;

  const double relative_size = ratio(roomy_bytes_, old_bytes + tuning::kBytesBesideTheHeap);
  const double tolerated =
      std::max(tuning::kToleratedShareAtEqualSize * relative_size, tuning::kMinToleratedShare);
  if (share > tolerated) roomy_bytes_ *= 2;
  if (share < tolerated / tuning::kNurseryHysteresis) roomy_bytes_ /= 2;
  roomy_bytes_ = std::clamp(roomy_bytes_, tuning::kMinNurseryBytes, tuning::kMaxNurseryBytes);
}

void NurseryPolicy::consider_cut(const Cycle& cycle) {
  if (cycle.collecting_nanos <= tuning::kLongPauseNanos || long_pauses_to_bear_-- > 0) return;
  cut_ = {.bytes = cut_bytes(roomy_bytes_, ratio(tuning::kBriefPauseNanos, cycle.collecting_nanos)),
          .tolerated_share = cycle.surviving_share() * tuning::kToleratedRiseInSurvival};
  long_pauses_to_bear_ = 0;
}

// A cut also ends if it has become needless, and after a while in any case, since programs change.
void NurseryPolicy::review_cut(const Cycle& cycle) {
  cut_.new_bytes += cycle.new_bytes;
  cut_.surviving_bytes += cycle.surviving_bytes;
  const bool does_harm =
      ratio(cut_.surviving_bytes, std::max(cut_.new_bytes, roomy_bytes_)) > cut_.tolerated_share;
  // In small steps, so that it is the median pause that comes to be brief.
  const double step = std::clamp(ratio(tuning::kBriefPauseNanos, cycle.collecting_nanos),
                                 1 / tuning::kMaxCutStep, tuning::kMaxCutStep);
  cut_.bytes = cut_bytes(cut_.bytes, step);
  const bool is_needless = cut_.bytes >= roomy_bytes_;
  if (does_harm) long_pauses_to_bear_ = tuning::kLongPausesAfterHarmfulCut;
  if (does_harm || is_needless || cut_.new_bytes > tuning::kNurseriesPerCut * roomy_bytes_) cut_ = {};
}

}  // namespace tamp::heap
