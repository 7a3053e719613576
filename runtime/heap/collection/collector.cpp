#include "runtime/heap/collection/collector.h"

#include <algorithm>

#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/collection/compaction.h"
#include "runtime/heap/collection/full_collection.h"
#include "runtime/heap/collection/minor_collection.h"

namespace tamp::heap {
namespace {

size_t excess(size_t a, size_t b) { return a - std::min(a, b); }

}  // namespace

Collector::Collector(Space& space, HeapPolicy policy)
    : space_(space), policy_(policy), history_(policy.capacity()), processors_(available_processors()) {
  plan_next_cycle();
}

void Collector::count_allocated(size_t bytes) {
  young_bytes_ += bytes;
  history_.count_allocated(bytes);
}

// An object may be larger than the budget, as long as the heap can hold it.
bool Collector::may_allocate(size_t bytes) const {
  return young_bytes_ < young_budget_ &&
         (bytes <= young_budget_ || old_bytes_ + bytes <= policy_.old_capacity());
}

void Collector::collect_for(size_t wanted_bytes, const std::function<bool()>& try_allocating) {
  const auto has_helped = [&] { return policy_.can_hold(old_bytes_ + wanted_bytes) && try_allocating(); };
  if (!is_full_collection_due(wanted_bytes)) {
    collect_minor();
    if (has_helped()) return;
  }
  for (const Cause cause : {Cause::Allocation, Cause::LastResort}) {
    collect_full(cause, wanted_bytes);
    if (has_helped()) return;
  }
}

// Blocks that pinned objects have spoilt for the nursery hold few bytes, so the pages count too.
bool Collector::is_full_collection_due(size_t wanted_bytes) const {
  const int64_t minors = history_.statistics().latest(Extent::Young).number,
                fulls = history_.statistics().latest(Extent::Full).number;
  if (options.jit.stress.collections && minors > (fulls + 1) * tuning::kMinorsPerStressFullCollection)
    return true;
  const size_t capacity = policy_.old_capacity();
  const size_t old_page_bytes =
      excess(space_.pages.bytes_in_use(), std::max(young_bytes_, tuning::kMaxNurseryBytes));
  return old_bytes_ + wanted_bytes > capacity ||
         excess(old_page_bytes, live_page_bytes_) > 2 * excess(capacity, live_bytes_);
}

void Collector::collect_minor() {
  const int64_t previous_end = history_.statistics().latest().end_nanos;
  const int64_t start = history_.begin(Extent::Young, Cause::Allocation, usage()).start_nanos;
  const size_t new_bytes = young_bytes_;
  const int64_t running_threads = std::clamp<int64_t>(active_mutators().count(), 1, processors_);
  const size_t surviving_bytes = promote_survivors(soft_reference_policy());
  policy_.after_minor(
      {new_bytes, surviving_bytes, start - previous_end, monotonic_nanos() - start, running_threads - 1},
      old_bytes_);
  end_collection();
}

void Collector::collect_full(Cause cause, size_t wanted_bytes) {
  const int64_t previous_end = history_.statistics().latest(Extent::Full).end_nanos;
  const int64_t start = history_.begin(Extent::Full, cause, usage()).start_nanos;
  promote_survivors({.keeps_all = true});  // so that all references are decided together
  const size_t new_bytes = old_bytes_ - live_bytes_;
  collect_all(space_, cause == Cause::LastResort ? ReferentPolicy() : soft_reference_policy());

  old_bytes_ = live_bytes_ = space_.blocks.live_bytes() + space_.large.bytes();
  if (policy_.can_hold(live_bytes_)) space_.pages.set_limit(policy_.limit());
  const size_t expected_bytes =
      live_bytes_ + (policy_.can_hold(live_bytes_ + wanted_bytes) ? wanted_bytes : 0);
  policy_.after_full({new_bytes, expected_bytes, start - previous_end, monotonic_nanos() - start},
                     space_.large.bytes());
  if (policy_.can_hold(live_bytes_ + wanted_bytes)) compact_if_needed(cause, wanted_bytes);
  live_page_bytes_ = space_.pages.bytes_in_use();
  end_collection();
}

// As on HotSpot, the more of the heap is free, the longer an unused soft reference lasts.
ReferentPolicy Collector::soft_reference_policy() const {
  const auto free_megabytes = static_cast<int64_t>(excess(policy_.limit(), live_bytes_) >> 20);
  return ReferentPolicy::keeping_soft_for(free_megabytes * options.soft_reference_millis_per_megabyte);
}

size_t Collector::promote_survivors(ReferentPolicy referents) {
  const MinorPlan plan = {
      .copies = policy_.copies_survivors(),
      .referents = referents,
      .checks_barriers = options.jit.stress.barriers,
      .poisons = options.jit.stress.barriers || options.jit.stress.collections || options.jit.stress.polls};
  const size_t surviving_bytes = collect_young(space_, active_mutators().take_all(), plan);
  old_bytes_ += surviving_bytes;
  young_bytes_ = 0;
  return surviving_bytes;
}

// Holes take only objects that fit them. So at least half of what is free should be whole pages.
void Collector::compact_if_needed(Cause cause, size_t wanted_bytes) {
  const auto free_page_bytes = [&] { return excess(policy_.limit(), space_.pages.bytes_in_use()); };
  const auto is_cramped = [&] {
    const size_t for_nursery =
        std::min(excess(policy_.limit(), live_bytes_ + wanted_bytes) / 2, 2 * tuning::kMaxNurseryBytes);
    return free_page_bytes() < wanted_bytes + excess(for_nursery, space_.blocks.nursery_bytes());
  };
  // A program that goes on allocating will fill as many holes as its next budget allows.
  const size_t live = space_.blocks.live_bytes();
  const size_t soon_filled =
      cause == Cause::Allocation ? std::max(live, excess(policy_.capacity(), live_bytes_)) : live;
  const size_t tolerated = tuning::kToleratedHoleBytes + live / tuning::kLiveBytesPerToleratedHoleByte;
  const bool is_sparse = space_.blocks.bytes() > live + soon_filled + tolerated;
  const auto lacks_pages = [&] { return free_page_bytes() < std::max(wanted_bytes, tuning::kBlockBytes); };
  if (is_sparse || is_cramped() || options.jit.stress.collections) {
    for (int round = 1; compact(space_) && lacks_pages() && round < tuning::kMaxCompactionRounds; round++) {
    }
  }
  if (wanted_bytes <= tuning::kMaxSmallObjectBytes) return;
  open_gap(space_, wanted_bytes);
  if (cause == Cause::LastResort && lacks_pages()) space_.blocks.release_free_pages();
}

void Collector::plan_next_cycle() {
  young_budget_ = policy_.nursery_bytes(old_bytes_);
  space_.blocks.give_back_empty_blocks(young_budget_ + tuning::kBlockBytes);
  space_.blocks.prefer_small_holes_to_fresh_pages(policy_.allocates_slowly());
  space_.pages.expect_to_need(policy_.capacity() + policy_.capacity() / 4);
}

void Collector::end_collection() {
  plan_next_cycle();
  history_.end(usage());
  set_soft_reference_clock((monotonic_nanos() - history_.statistics().creation_nanos) / kNanosPerMilli);
  announce_pending_references();
}

void Collector::open_reserve() {
  const size_t portion = tuning::kHeapReservePortionBytes;
  const size_t wanted = std::max(space_.pages.limit(), space_.pages.bytes_in_use() + portion);
  space_.pages.set_limit(std::min(wanted, policy_.limit() + tuning::kHeapReserveBytes));
  young_budget_ = std::max(young_budget_, young_bytes_ + portion);
}

Usage Collector::usage() const {
  const size_t used = std::min(old_bytes_ + young_bytes_, policy_.limit());
  const size_t capacity = std::max(policy_.capacity(), used);
  const size_t young_used = std::min(young_bytes_, used);
  return {.used = used,
          .capacity = capacity,
          .limit = policy_.limit(),
          .young_used = young_used,
          .young_capacity = std::clamp(young_budget_, young_used, capacity - (used - young_used))};
}

}  // namespace tamp::heap
