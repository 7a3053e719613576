// What the samplers remember about one platform thread. The thread itself frees this when it ends.
#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>
#include <optional>
#include <string>

#include "runtime/inspect/inspect_tuning.h"

namespace tamp {
struct Thread;
}

namespace tamp::inspect {

struct SampledThread {
  std::atomic<const std::string*> name = nullptr;  // which is never freed

  // See cpu_sampler.h.
  std::optional<timer_t> timer;
  int64_t charged_nanos = 0;  // its CPU time up to here is accounted for

  // See allocation_sampler.h.
  size_t seen_bytes = 0;
  size_t pending_small_bytes = 0, pending_large_bytes = 0;
  size_t bytes_per_sample = tuning::kLeastBytesPerSample;
  int64_t samples_paid_for_at = 0;  // when the thread will have run long enough to afford them
  unsigned seed = 0;

  // See wait_sampler.h.
  int64_t cpu_nanos_at_last_round = 0;
};

// Makes the thread's SampledThread if it has none, and gives that its present name. The thread is the caller,
// inside Java, or is stopped.
SampledThread& refresh_sampled_thread(Thread& platform);

}  // namespace tamp::inspect
