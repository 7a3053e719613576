// Samples allocations where they find their thread's buffer too short, so the fast path pays nothing. The
// chance of that is in proportion to an object's size, and a sample stands for all bytes since the last one.
// Each sampled object is followed until its first collection.
#pragma once

#include "runtime/heap/participants.h"
#include "runtime/inspect/recording.h"

namespace tamp::inspect {

// These two are for the allocating thread, and need no lock.
void begin_counting_bytes(Thread& platform);
size_t bytes_to_sample(Thread& platform, size_t object_bytes);  // 0 if this object is no sample

class AllocationSampler {
 public:
  struct Sample {
    Object* object;  // which has its header by the next safepoint
    const Class& type;
    size_t object_bytes, sampled_bytes;
  };
  void add(Thread& platform, const Sample& sample, Recording& recording, const CompilationReports& reports);
  void count_survivors(const heap::SurvivorOf& survivor_of, Recording& recording);

 private:
  struct Followed {
    Object* object;
    uint32_t node;
    int64_t bytes;
  };
  std::vector<Followed> followed_;
};

}  // namespace tamp::inspect
