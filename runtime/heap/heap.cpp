// Sets the heap up, and hands its memory to threads.
#include "runtime/heap/heap.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/observer.h"
#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/collection/collector.h"
#include "runtime/heap/mutator.h"
#include "runtime/heap/participants.h"
#include "runtime/heap/space/address_steering.h"
#include "runtime/heap/space/boehm.h"

namespace tamp::heap {
namespace {

// Under the HeapLock.
Space* space = nullptr;
Collector* collector = nullptr;

bool is_large(size_t bytes) { return bytes > tuning::kMaxSmallObjectBytes; }

Range reserve_addresses(size_t limit) {
  size_t bytes = (limit + tuning::kHeapReserveBytes) * tuning::kAddressSpacePerLimit;
  if (address_space_limit() == SIZE_MAX) bytes = std::max(bytes, tuning::kMinAddressSpaceBytes);
  const bool may_be_narrow = options.allow_narrow_references && limit <= tuning::kMaxNarrowLimitBytes;
  constexpr size_t kNarrowBytes =
      layout::kEndOfNarrowAddresses - LowAddressSteering::kLowestAddress - LowAddressSteering::kSlackBytes;
  const Range addresses = boehm::start(may_be_narrow ? std::min(bytes, kNarrowBytes) : bytes, may_be_narrow);
  layout::has_narrow_references =
      may_be_narrow && reinterpret_cast<uintptr_t>(addresses.end) <= layout::kEndOfNarrowAddresses;
  return addresses;
}

// Under -Xjit:stress=gc, every so often a thread finds that it is time to collect.
bool is_stressed() {
  static std::atomic<unsigned> requests = 0;
  return options.jit.stress.collections && ++requests % tuning::kBuffersPerStressCollection == 0;
}

// --- These fail only for lack of pages ---

Cell take_large(Mutator& mutator, size_t bytes) {
  Pages::Run run = space->large.allocate(bytes);
  if (run.pages.empty()) {
    space->blocks.give_back_empty_blocks();
    run = space->large.allocate(bytes);
  }
  mutator.claimed_bytes += run.pages.bytes();
  collector->count_allocated(run.pages.bytes());
  return {run.pages.start, run.dirty};
}

bool renew_buffer(Mutator& mutator, size_t bytes) {
  const size_t usual = std::max(tuning::kMinClaimBytes, mutator.recently_claimed_bytes / 2);
  const Range claim = space->blocks.claim(bytes, align_up(std::max(bytes, usual), layout::kGranule));
  if (claim.empty()) return false;
  active_mutators().enlist(mutator);
  mutator.give_up_buffer();
  *mutator.buffer = {.top = claim.start, .limit = claim.start, .end = claim.end};
  mutator.claimed_bytes += claim.bytes();
  mutator.recently_claimed_bytes += claim.bytes();
  collector->count_allocated(claim.bytes());
  return true;
}

// The profiler samples the objects at the ends of the steps, so those must not keep step with the program.
size_t clearing_step() {
  if (options.jit.stress.collections) return tuning::kStressClearingStepBytes;
  if (observer == nullptr) return tuning::kClearingStepBytes;
  static thread_local unsigned seed = 0;
  return align_up(tuning::kClearingStepBytes / 4 + rand_r(&seed) % tuning::kClearingStepBytes,
                  layout::kGranule);
}

// The thread's claim has room. This needs no lock.
Cell take_from_claim(AllocationBuffer& buffer, size_t bytes) {
  char* const limit = std::min(buffer.end, std::max(buffer.top + bytes, buffer.limit + clearing_step()));
  std::memset(buffer.limit, 0, limit - buffer.limit);
  buffer.limit = limit;
  return {buffer.try_allocate(bytes)};
}

Cell take(Mutator& mutator, size_t bytes) {
  if (is_large(bytes)) return take_large(mutator, bytes);
  return renew_buffer(mutator, bytes) ? take_from_claim(*mutator.buffer, bytes) : Cell();
}

}  // namespace

void initialize() {
  const size_t limit = options.max_heap_bytes != 0
                           ? options.max_heap_bytes
                           : std::max(default_heap_limit(), options.initial_heap_bytes);
  const Range addresses = reserve_addresses(limit);
  Card::create_table(addresses);
  space = new Space(addresses, limit);
  collector = new Collector(*space, HeapPolicy(options.initial_heap_bytes, limit));
}

void remove_mutator(Mutator& mutator) {
  const HeapLock lock;
  active_mutators().remove(mutator);
}

Cell allocate(Mutator& mutator, size_t bytes) {
  if (is_stressed()) return {};
  AllocationBuffer& buffer = *mutator.buffer;
  if (is_large(bytes) || bytes > static_cast<size_t>(buffer.end - buffer.top)) {
    const HeapLock lock;
    if (!collector->may_allocate(bytes)) return {};
    if (is_large(bytes)) return take_large(mutator, bytes);
    if (!renew_buffer(mutator, bytes)) return {};
  }
  return take_from_claim(buffer, bytes);
}

Cell collect_and_allocate(Mutator& mutator, size_t bytes) {
  const HeapLock lock;
  Cell cell;
  const auto try_allocating = [&] { return (cell = take(mutator, bytes)).start != nullptr; };
  const bool has_other_thread_collected =
      !options.jit.stress.collections && collector->may_allocate(bytes) && try_allocating();
  if (!has_other_thread_collected) collector->collect_for(bytes, try_allocating);
  return cell;
}

Cell allocate_beyond_limit(Mutator& mutator, size_t bytes) {
  if (void* start = mutator.buffer->try_allocate(bytes)) return {start};
  const HeapLock lock;
  const Overdraft overdraft(space->pages, space->addresses.bytes());
  const Cell cell = take(mutator, bytes);
  if (cell.start == nullptr) exit_for_lack_of_memory("the heap");
  return cell;
}

void open_reserve() {
  const HeapLock lock;
  collector->open_reserve();
}

void collect(Cause cause) {
  const HeapLock lock;
  collector->collect_full(cause);
}

void collect_young_objects() {
  const HeapLock lock;
  collector->collect_minor();
}

void for_each_object(const std::function<void(Object&)>& visit) {
  const HeapLock lock;
  collector->collect_full(Cause::Explicit);
  space->for_each_marked_object(visit);
}

std::vector<Object*> root_objects() {
  const HeapLock lock;
  return space->objects_in(gather_roots(Reach::All));
}

Usage usage() {
  const HeapLock lock;
  return collector->usage();
}

Statistics statistics() {
  const HeapLock lock;
  collector->history().note_used(collector->usage().used);
  return collector->history().statistics();
}

void reset_peak_usage() {
  const HeapLock lock;
  collector->history().reset_peak();
}

}  // namespace tamp::heap
