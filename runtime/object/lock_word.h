// The states of the lock word in an object's header.
//
//   unlocked   0
//   thin       [1][owner's number:23][times entered, less one:8]
//   inflated   [0][1][index of its Monitor:30]
//
// The high bits keep the header of a locked object from looking like a pointer to the collector.
#pragma once

#include <cstdint>

#include "runtime/object/layout.h"

namespace tamp {

struct LockWord {
  static constexpr uint32_t kThin = 1U << 31, kInflated = 1U << 30;
  static constexpr int kOwnerShift = 8;
  static constexpr uint32_t kMaxReentries = (1U << kOwnerShift) - 1;

  uint32_t bits;

  // `Thread::lock_id`: the word of an object that this thread has locked once.
  static constexpr uint32_t lock_id(uint32_t thread_number) { return kThin | thread_number << kOwnerShift; }
  static constexpr LockWord inflated(uint32_t monitor_index) { return {kInflated | monitor_index}; }

  constexpr bool is_unlocked() const { return bits == layout::kUnlocked; }
  constexpr bool is_thin() const { return (bits & kThin) != 0; }
  constexpr bool is_inflated() const { return (bits & (kThin | kInflated)) == kInflated; }

  // Of a thin lock.
  constexpr uint32_t owner() const { return bits & ~kMaxReentries; }
  constexpr uint32_t reentries() const { return bits & kMaxReentries; }

  constexpr uint32_t monitor_index() const { return bits & ~kInflated; }

  bool operator==(const LockWord&) const = default;
};

}  // namespace tamp
