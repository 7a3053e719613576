// Decides how much is allocated between minor collections.
//
// A roomy nursery gives objects time to die. But if they survive however long they wait, as the rows of a
// table do, it only makes the pauses long. So after a long pause the nursery is cut for a while, and the cut
// is undone early if more survives because of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/heap/heap_tuning.h"

namespace tamp::heap {

// One collection, and the time since the last one of its kind.
struct Cycle {
  size_t new_bytes;  // allocated, or before a full collection, grown old
  size_t surviving_bytes;
  int64_t running_nanos;
  int64_t collecting_nanos;
  int64_t stopped_threads = 0;  // besides the one that collected

  double time_share() const;
  double surviving_share() const;
};

class NurseryPolicy {
 public:
  void after_minor(const Cycle& cycle, size_t old_bytes);

  size_t bytes() const { return cut_.bytes != 0 ? cut_.bytes : roomy_bytes_; }
  bool copies_survivors() const { return copies_survivors_; }
  bool allocates_slowly() const { return allocates_slowly_; }

 private:
  struct Cut {
    size_t bytes = 0;  // none is in force if this is 0
    double tolerated_share = 0;
    size_t new_bytes = 0, surviving_bytes = 0;  // since it was made
  };

  void resize(size_t old_bytes);
  void consider_cut(const Cycle& cycle);
  void review_cut(const Cycle& cycle);

  size_t roomy_bytes_ = tuning::kMinNurseryBytes;
  Cycle recent_ = {};  // the sum of the times since that was last decided
  int recent_cycles_ = 0;
  Cut cut_;
  int long_pauses_to_bear_ = 0;
  bool copies_survivors_ = true;
  bool allocates_slowly_ = true;
};

}  // namespace tamp::heap
