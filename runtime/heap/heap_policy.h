// Decides when to collect and when memory has run out. It only counts bytes and time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp {

class HeapPolicy {
 public:
  // One collection, and the running before it.
  struct Cycle {
    size_t allocated_bytes;
    size_t touched_bytes;  // the most that has ever been in use
    int64_t running_nanos;
    int64_t collecting_nanos;
    int64_t working_nanos;  // the part of those in which the collecting thread had a processor
    size_t threads;
  };

  HeapPolicy() = default;
  HeapPolicy(size_t initial_bytes, size_t limit) : initial_bytes_(initial_bytes), limit_(limit) {}

  size_t limit() const { return limit_; }

  // How much may be in use before the next collection.
  size_t first_capacity() const;
  size_t capacity_after(const Cycle& cycle, size_t live_bytes) const;
  size_t capacity_with_reserve(size_t used_bytes) const;

  // Whether a program can go on with this much alive.
  bool can_hold(size_t live_bytes) const;

 private:
  size_t within_options(size_t capacity) const;

  size_t initial_bytes_ = 0;
  size_t limit_ = 0;
};

}  // namespace tamp
