#include "runtime/heap/heap.h"

#define GC_NO_THREAD_REDIRECTS
#include <fmt/core.h>
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/base/check.h"
#include "runtime/base/event_log.h"
#include "runtime/base/machine.h"
#include "runtime/base/observer.h"
#include "runtime/base/options.h"
#include "runtime/heap/blocks.h"
#include "runtime/heap/free_lists.h"
#include "runtime/heap/heap_budget.h"
#include "runtime/heap/heap_policy.h"
#include "runtime/heap/heap_space.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/unloading.h"
#include "runtime/heap/weak_references.h"
#include "runtime/object/object.h"

namespace tamp {
namespace {

std::recursive_mutex heap_mutex;

}  // namespace

HeapLock::HeapLock() {
  for (int spins = 0; spins < tuning::kHeapLockSpins; spins++) {
    if (heap_mutex.try_lock()) return;
    __builtin_ia32_pause();
  }
  heap_mutex.lock();
}

HeapLock::~HeapLock() { heap_mutex.unlock(); }

namespace heap {
namespace {

HeapBudget budget;
std::atomic<size_t> thread_count = 0;

// Under the HeapLock.
HeapPolicy policy;
Statistics history;
size_t touched_bytes = 0;      // unlike `history.peak_used`, it is never reset
size_t cycle_bytes = 0;        // allocated between the two latest collections
bool may_keep_blocks = false;  // in this collection

// --- Setting up ---

// Variables such as GC_DONT_GC are meant for other programs that use Boehm, and would undo these settings.
void start_boehm() {
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_dont_precollect(1);
  GC_set_markers_count(available_processors());
  GC_set_warn_proc(GC_ignore_warn_proc);

  static auto& variables = *new std::vector<char*>();  // another thread may be reading them
  for (char** variable = environ; variable != nullptr && *variable != nullptr; variable++) {
    if (!std::string_view(*variable).starts_with("GC_")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  char** const all = std::exchange(environ, variables.data());
  const int signals[] = {GC_get_suspend_signal(), GC_get_thr_restart_signal()};
  struct sigaction actions[2];
  sigset_t mask;
  for (int i = 0; i < 2; i++) sigaction(signals[i], nullptr, &actions[i]);
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  GC_INIT();
  for (int i = 0; i < 2; i++) sigaction(signals[i], &actions[i], nullptr);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  environ = all;

  GC_disable();
  GC_allow_register_threads();
  GC_unregister_my_thread();
}

// --- Collecting ---

void on_collection_event(GC_EventType event) {
  if (event != GC_EVENT_MARK_END) return;
  finish_marking();
  const Census census = sweep_blocks(may_keep_blocks);
  cycle_bytes = budget.end_marking(census.live_bytes, census.kept_bytes);
}

void log_collection() {
  const auto millis = [](int64_t nanos) { return static_cast<double>(nanos) / kNanosPerMilli; };
  log_event(LogTopic::Gc,
            fmt::format("GC({}) Pause Full ({}) {}M->{}M({}M) {:.3f}ms", history.collections - 1,
                        name_of(history.cause), history.before.used >> 20, history.after.used >> 20,
                        history.after.capacity >> 20, millis(history.end_nanos - history.start_nanos)));
}

// The caller holds the HeapLock, and is about to allocate `wanted_bytes`. Unless the collection is routine,
// it gives Boehm all empty blocks.
void collect_for(Cause cause, size_t wanted_bytes, bool is_routine = false) {
  const int64_t previous_end = history.end_nanos;
  if (observer != nullptr) observer->collection_starting();
  history.cause = cause;
  history.before = usage();
  history.start_nanos = monotonic_nanos();
  const int64_t work_start = read_clock(CLOCK_THREAD_CPUTIME_ID);

  may_keep_blocks = is_routine;
  clears_soft_references = cause == Cause::LastResort;
  unloading::begin_collection(cause);
  GC_enable();
  GC_gcollect();
  GC_disable();
  const size_t live = budget.live();
  unloading::end_collection(live);

  history.end_nanos = monotonic_nanos();
  touched_bytes = std::max(touched_bytes, history.before.used);
  const HeapPolicy::Cycle cycle = {.allocated_bytes = cycle_bytes,
                                   .touched_bytes = touched_bytes,
                                   .running_nanos = history.start_nanos - previous_end,
                                   .collecting_nanos = history.end_nanos - history.start_nanos,
                                   .working_nanos = read_clock(CLOCK_THREAD_CPUTIME_ID) - work_start,
                                   .threads = thread_count};
  budget.set_capacity(
      policy.capacity_after(cycle, policy.can_hold(live + wanted_bytes) ? live + wanted_bytes : live));
  history.after = usage();
  history.collections++;
  history.allocated_bytes += cycle_bytes;
  history.total_nanos += cycle.collecting_nanos;
  history.peak_used = std::max(history.peak_used, history.before.used);
  if (observer != nullptr) observer->collection_ended();
  if (is_logged(LogTopic::Gc)) log_collection();
  if (after_collection != nullptr) after_collection(history);
  announce_pending_references();
}

// --- Allocating ---

// The caller holds the HeapLock. `take` tries to get `bytes`, and returns whether it has them.
template <typename Take>
bool take_within_budget(size_t bytes, Take take) {
  const auto take_or_grow = [&] { return take() || (add_section(bytes, policy.limit()) && take()); };
  if (bytes > budget.fresh_room() || !take_or_grow()) return false;
  prepare_pages(budget.fresh_room());
  return true;
}

// A plain cell is not cleared, but for its first word.
void* take_cell(size_t bytes, int kind) {
  auto* cell = static_cast<char*>(GC_generic_malloc(bytes, kind));
  if (cell == nullptr) return nullptr;
  *reinterpret_cast<void**>(cell) = nullptr;
  budget.count_fresh(GC_size(cell));
  note_handed_out(cell + bytes);
  return cell;
}

size_t claim_size(const FreeLists& lists, size_t list) {
  return bytes_to_claim(lists, list, budget.capacity() / thread_count);
}

bool claim_swept(FreeLists& lists, size_t list) {
  const size_t bytes = claim_swept_blocks(lists, list, std::min(claim_size(lists, list), budget.room()));
  budget.count_swept(bytes);
  return bytes != 0;
}

bool claim_fresh(FreeLists& lists, size_t list) {
  const size_t bytes =
      claim_fresh_blocks(lists, list, std::min(claim_size(lists, list), budget.fresh_room()));
  budget.count_fresh(bytes);
  return bytes != 0;
}

bool claim_blocks(FreeLists& lists, size_t list) {
  const size_t cell_bytes = FreeLists::cell_bytes(list);
  const auto claim_within_budget = [&] { return cell_bytes <= budget.room() && claim_swept(lists, list); };
  if (claim_within_budget()) return true;
  const HeapLock lock;
  return take_within_budget(cell_bytes, [&] { return claim_swept(lists, list) || claim_fresh(lists, list); });
}

}  // namespace

void initialize() {
  history.creation_nanos = history.end_nanos = monotonic_nanos();
  const size_t limit = options.max_heap_bytes != 0
                           ? options.max_heap_bytes
                           : std::max(default_heap_limit(), options.initial_heap_bytes);
  policy = HeapPolicy(options.initial_heap_bytes, limit);
  history.initial_capacity = policy.first_capacity();
  budget.set_capacity(history.initial_capacity);

  start_boehm();
  initialize_marking(limit);
  GC_set_on_collection_event(on_collection_event);
  add_section(0, limit);
}

void set_thread_count(size_t count) { thread_count = count; }

size_t refill(FreeLists& lists, size_t list) {
  if (lists.claimed[list] == nullptr && !claim_blocks(lists, list)) return 0;
  const size_t bytes = fill_from_claim(lists, list);
  if (has_referent(FreeLists::contents(list))) register_references(lists.heads[list]);
  return bytes;
}

void* allocate(size_t bytes, Contents contents) {
  CHECK(bytes > FreeLists::kMaxBytes);
  void* cell = nullptr;
  {
    const HeapLock lock;
    const auto take = [&] { return (cell = take_cell(bytes, boehm_kind(contents))) != nullptr; };
    if (!take_within_budget(bytes, take)) return nullptr;
    if (has_referent(contents)) register_references(cell);
  }
  return contents == Contents::Plain ? std::memset(cell, 0, bytes) : cell;
}

void* allocate_for_vm(size_t bytes) {
  const HeapLock lock;
  const auto take = [&] { return take_cell(bytes, GC_I_NORMAL); };
  if (void* cell = take()) return cell;
  add_section(bytes, policy.limit());
  if (void* cell = take()) return cell;
  GC_set_max_heap_size(0);  // this cannot throw, so Boehm may add a little to the last section
  void* cell = take();
  GC_set_max_heap_size(1);
  if (cell == nullptr) exit_for_lack_of_memory("the collector");
  return cell;
}

void give_up(FreeLists& lists) {
  const HeapLock lock;
  give_up_claims(lists);
  lists = {};
}

void open_reserve() {
  const HeapLock lock;
  budget.set_capacity(std::max(budget.capacity(), policy.capacity_with_reserve(budget.used())));
}

const char* name_of(Cause cause) {
  switch (cause) {
    case Cause::Allocation: return "Allocation Failure";
    case Cause::Explicit: return "System.gc()";
    case Cause::Metadata: return "Metadata GC Threshold";
    case Cause::LastResort: return "Last Resort";
  }
  UNREACHABLE();
}

bool collect(Cause cause, size_t wanted_bytes) {
  const HeapLock lock;
  collect_for(cause, wanted_bytes, /*is_routine=*/cause == Cause::Allocation);
  return policy.can_hold(budget.live() + wanted_bytes);
}

Usage usage() {
  const HeapLock lock;
  const size_t used = std::min(budget.used(), policy.limit());
  return {
      .used = used, .capacity = std::clamp(budget.capacity(), used, policy.limit()), .limit = policy.limit()};
}

Statistics statistics() {
  const HeapLock lock;
  history.peak_used = std::max(history.peak_used, usage().used);
  Statistics current = history;
  current.allocated_bytes += budget.allocated();
  return current;
}

void reset_peak_usage() {
  const HeapLock lock;
  history.peak_used = 0;
}

void for_each_object(void (*visit)(Object& object, void* context), void* context) {
  const HeapLock lock;
  collect_for(Cause::Explicit, 0);
  auto visit_cell = [&](void* cell) {
    if (!is_pin(cell) && has_object_header(cell)) visit(*static_cast<Object*>(cell), context);
  };
  GC_alloc_lock();
  GC_enumerate_reachable_objects_inner(
      [](void* cell, size_t /*bytes*/, void* closure) {
        (*static_cast<decltype(visit_cell)*>(closure))(cell);
      },
      &visit_cell);
  GC_alloc_unlock();
}

}  // namespace heap
}  // namespace tamp
