#include "runtime/inspect/sampling/allocation_sampler.h"

#include <cstdlib>

#include "runtime/heap/heap_tuning.h"
#include "runtime/inspect/sampling/walked_stack.h"

namespace tamp::inspect {
namespace {

const Remark* escape_of_present_allocation(const Thread& thread, const CompilationReports& reports) {
  const StackWalk walk(thread);
  const CompilationReport* report =
      walk->position != nullptr ? reports.at(walk->callee->place_in_caller()) : nullptr;
  return report != nullptr ? report->escape_at(*walk->position) : nullptr;
}

// The cost is capped and the steps are small, so that one delay by the system has little effect.
void adapt_rate(SampledThread& sampled, int64_t start_nanos, int64_t cost_nanos, int time_per_cost) {
  constexpr int64_t kLargestCostNanos = 300'000;
  const size_t step = sampled.bytes_per_sample / 8;
  sampled.bytes_per_sample =
      start_nanos < sampled.samples_paid_for_at
          ? sampled.bytes_per_sample + step
          : std::max(sampled.bytes_per_sample - 2 * step, tuning::kLeastBytesPerSample);
  sampled.samples_paid_for_at = std::max(sampled.samples_paid_for_at, start_nanos) +
                                std::min(cost_nanos, kLargestCostNanos) * time_per_cost;
}

}  // namespace

void begin_counting_bytes(Thread& platform) {
  SampledThread& sampled = *platform.sampled;
  sampled.seen_bytes = platform.mutator.allocated_bytes();
  sampled.pending_small_bytes = sampled.pending_large_bytes = 0;
}

// Every large object comes here, so those are counted apart from the rest.
size_t bytes_to_sample(Thread& platform, size_t object_bytes) {
  SampledThread& sampled = *platform.sampled;
  const size_t allocated = platform.mutator.allocated_bytes();
  const size_t fresh = allocated - std::exchange(sampled.seen_bytes, allocated);
  const bool is_large = object_bytes > tuning::kMaxSmallObjectBytes;
  sampled.pending_small_bytes +=
      is_large ? fresh - std::min(fresh, align_up(object_bytes, tuning::kPageBytes)) : fresh;
  // A fixed distance could keep step with a pattern in the program.
  const size_t distance = sampled.bytes_per_sample / 2 + rand_r(&sampled.seed) % sampled.bytes_per_sample;
  if (is_large && object_bytes >= 2 * sampled.bytes_per_sample) return object_bytes;
  size_t& pending = is_large ? sampled.pending_large_bytes += object_bytes : sampled.pending_small_bytes;
  return pending >= distance ? std::exchange(pending, 0) : 0;
}

void AllocationSampler::add(Thread& platform, const Sample& sample, Recording& recording,
                            const CompilationReports& reports) {
  const int64_t start_nanos = monotonic_nanos();
  Stack stack = walk_stack(platform, recording, escape_of_present_allocation(*platform.running, reports));
  stack.push_back(&recording.places.labelled(Place::Kind::Allocated, stable_type_name(sample.type)));
  const uint32_t node = recording.allocations.node_for(stack, recording.omitted);
  const auto bytes = static_cast<int64_t>(sample.sampled_bytes);
  recording.allocations.at(node) +=
      {bytes, 1, static_cast<double>(bytes) / static_cast<double>(sample.object_bytes)};
  followed_.push_back({sample.object, node, bytes});

  const int64_t cost_nanos = monotonic_nanos() - start_nanos;
  recording.overhead_nanos += cost_nanos;
  adapt_rate(*platform.sampled, start_nanos, cost_nanos,
             recording.wanted.allocations ? tuning::kTimePerSamplingCost : tuning::kTimePerCostOfFindings);
}

void AllocationSampler::count_survivors(const heap::SurvivorOf& survivor_of, Recording& recording) {
  for (const auto& [object, node, bytes] : std::exchange(followed_, {}))
    recording.allocations.at(node) +=
        {.collected_bytes = bytes, .surviving_bytes = survivor_of(object) != nullptr ? bytes : 0};
}

}  // namespace tamp::inspect
