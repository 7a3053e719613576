// Divides the heap's limit between old objects and the nursery, and so decides when all of the heap is
// collected and when memory has run out. It only counts bytes and time.
#pragma once

#include <cstddef>

#include "runtime/heap/collection/nursery_policy.h"

namespace tamp::heap {

class HeapPolicy {
 public:
  HeapPolicy(size_t initial_bytes, size_t limit);

  void after_minor(const Cycle& cycle, size_t old_bytes) { nursery_.after_minor(cycle, old_bytes); }
  void after_full(const Cycle& cycle, size_t bytes_of_large_objects = 0);

  size_t limit() const { return limit_; }
  // How much may be allocated before the next collection. It leaves room to copy the survivors to.
  size_t nursery_bytes(size_t old_bytes) const;
  bool copies_survivors() const { return nursery_.copies_survivors(); }
  bool allocates_slowly() const { return nursery_.allocates_slowly(); }
  // The next collection is a full one if the old objects take more.
  size_t old_capacity() const { return old_capacity_; }
  size_t capacity() const;

  // Whether a program can go on with this much alive.
  bool can_hold(size_t live_bytes) const;

 private:
  void set_old_capacity(size_t live_bytes, size_t budget);

  size_t initial_bytes_;
  size_t limit_;
  NurseryPolicy nursery_;
  size_t old_capacity_ = 0;
};

}  // namespace tamp::heap
