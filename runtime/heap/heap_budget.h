// Counts what is allocated between two collections, and says when the next is due.
// Threads that claim swept blocks count and ask without a lock. All else happens under the HeapLock.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "runtime/heap/heap_tuning.h"

namespace tamp {

class HeapBudget {
 public:
  size_t live() const { return live_; }
  size_t allocated() const { return allocated_; }
  size_t used() const { return live_ + allocated_; }
  size_t capacity() const { return capacity_; }
  size_t room() const { return excess(capacity_, used()); }

  // How much more may come from Boehm. Kept blocks serve only their own list: if the program has turned to
  // other sizes, an early collection frees them.
  size_t fresh_room() const {
    return std::min(room(), excess(excess(budget(), kept_) + budget() / tuning::kBudgetsPerSurplus, fresh_));
  }

  void count_swept(size_t bytes) { allocated_ += bytes; }
  void count_fresh(size_t bytes) {
    allocated_ += bytes;
    fresh_ += bytes;
  }

  void set_capacity(size_t bytes) { capacity_ = bytes; }

  // Gives what was allocated since the collection before.
  size_t end_marking(size_t live_bytes, size_t kept_bytes) {
    live_ = live_bytes;
    kept_ = kept_bytes;
    fresh_ = 0;
    return allocated_.exchange(0);
  }

 private:
  static size_t excess(size_t a, size_t b) { return a - std::min(a, b); }
  size_t budget() const { return excess(capacity_, live_); }

  std::atomic<size_t> capacity_ = 0;
  std::atomic<size_t> live_ = 0;
  std::atomic<size_t> allocated_ = 0;
  size_t fresh_ = 0;  // the part of `allocated_` that came from Boehm
  size_t kept_ = 0;   // in empty blocks, by the latest collection
};

}  // namespace tamp
