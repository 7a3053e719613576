// Keeps the figures of collections, and tells the log, the profiler and the management beans of each one.
#pragma once

#include "runtime/heap/heap.h"

namespace tamp::heap {

class History {
 public:
  explicit History(size_t initial_capacity);

  const Collection& begin(Extent extent, Cause cause, Usage before);
  void end(Usage after);

  void count_allocated(size_t bytes) { statistics_.allocated_bytes += bytes; }
  void note_used(size_t bytes);
  void reset_peak() { statistics_.peak_used = 0; }
  const Statistics& statistics() const { return statistics_; }

 private:
  Statistics statistics_ = {};
  Collection current_ = {};
};

}  // namespace tamp::heap
