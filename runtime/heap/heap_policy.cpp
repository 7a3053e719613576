#include "runtime/heap/heap_policy.h"

#include <algorithm>

#include "runtime/heap/heap_tuning.h"

namespace tamp {

size_t HeapPolicy::first_capacity() const { return within_options(tuning::kMinBudgetBytes); }

size_t HeapPolicy::capacity_after(const Cycle& cycle, size_t live_bytes) const {
  const auto live = static_cast<double>(live_bytes);
  const double bytes_per_nano = static_cast<double>(cycle.allocated_bytes) /
                                static_cast<double>(std::max<int64_t>(cycle.running_nanos, 1));
  const double wanted =
      bytes_per_nano * static_cast<double>(cycle.collecting_nanos) / tuning::kCollectionTimeShare;
  const double affordable = static_cast<double>(cycle.touched_bytes) - live +
                            static_cast<double>(cycle.working_nanos) / tuning::kNanosPerFreshByte;
  const auto most =
      static_cast<double>(tuning::kMaxBudgetBytes + cycle.threads * tuning::kMaxBudgetBytesPerThread);
  const double budget =
      std::clamp(std::min(wanted, affordable), tuning::kMinBudgetBytes + live * tuning::kMinBudgetPerLiveByte,
                 most + live * tuning::kMaxBudgetPerLiveByte);
  return within_options(live_bytes + static_cast<size_t>(budget));
}

size_t HeapPolicy::capacity_with_reserve(size_t used_bytes) const {
  return std::min(used_bytes + tuning::kHeapReservePortionBytes, limit_ + tuning::kHeapReserveBytes);
}

bool HeapPolicy::can_hold(size_t live_bytes) const {
  return static_cast<double>(live_bytes) <= static_cast<double>(limit_) * (1 - tuning::kMinFreeShare);
}

size_t HeapPolicy::within_options(size_t capacity) const {
  return std::min(std::max(capacity, initial_bytes_), limit_);
}

}  // namespace tamp
