#include "runtime/heap/collection/heap_policy.h"

#include <algorithm>

#include "runtime/heap/heap_tuning.h"

namespace tamp::heap {
namespace {

size_t excess(size_t a, size_t b) { return a - std::min(a, b); }

}  // namespace

HeapPolicy::HeapPolicy(size_t initial_bytes, size_t limit) : initial_bytes_(initial_bytes), limit_(limit) {
  set_old_capacity(0, tuning::kMinOldBudgetBytes);
}

// A large object is quick to mark, so it earns no more room than the least.
void HeapPolicy::after_full(const Cycle& cycle, size_t bytes_of_large_objects) {
  const auto live = static_cast<double>(cycle.surviving_bytes);
  const double share = cycle.collecting_nanos > tuning::kStallNanos ? tuning::kStallTimeShare
                                                                    : tuning::kFullCollectionTimeShare;
  const double room = static_cast<double>(excess(limit_, cycle.surviving_bytes)) * tuning::kBudgetPerFreeByte;
  const double wanted = std::min(static_cast<double>(cycle.new_bytes) * cycle.time_share() / share, room);
  const auto small = static_cast<double>(excess(cycle.surviving_bytes, bytes_of_large_objects));
  const double budget =
      std::clamp(wanted, tuning::kMinOldBudgetBytes + live * tuning::kMinOldBudgetPerLiveByte,
                 tuning::kMaxOldBudgetBytes + small * tuning::kMaxOldBudgetPerLiveByte +
                     (live - small) * tuning::kMinOldBudgetPerLiveByte);
  set_old_capacity(cycle.surviving_bytes, static_cast<size_t>(budget));
}

// Near the limit, the nursery keeps a part of what is left.
void HeapPolicy::set_old_capacity(size_t live_bytes, size_t budget) {
  const size_t for_nursery = std::min(excess(limit_, live_bytes) / 4, tuning::kMaxNurseryBytes);
  old_capacity_ =
      std::min(std::max(live_bytes + budget, excess(initial_bytes_, nursery_.bytes())), limit_ - for_nursery);
}

size_t HeapPolicy::nursery_bytes(size_t old_bytes) const {
  return std::clamp(excess(limit_, old_bytes) / 2, tuning::kBlockBytes, nursery_.bytes());
}

size_t HeapPolicy::capacity() const { return std::min(old_capacity_ + nursery_.bytes(), limit_); }

bool HeapPolicy::can_hold(size_t live_bytes) const {
  return static_cast<double>(live_bytes) <= static_cast<double>(limit_) * (1 - tuning::kMinFreeShare);
}

}  // namespace tamp::heap
