#include "runtime/object/heap.h"

#include <fmt/core.h>
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>

#include "runtime/base/check.h"
#include "runtime/base/machine.h"
#include "runtime/base/observer.h"
#include "runtime/base/options.h"
#include "runtime/object/class_owner.h"
#include "runtime/object/free_lists.h"
#include "runtime/object/heap_policy.h"
#include "runtime/object/heap_space.h"
#include "runtime/object/heap_tuning.h"
#include "runtime/object/machine_stacks.h"
#include "runtime/object/object.h"
#include "runtime/object/refilling.h"
#include "runtime/object/unloading.h"
#include "runtime/object/weak_references.h"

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

int ev(const char* n, int d) {
  auto* s = getenv(n);
  return s ? atoi(s) : d;
}
const int getenv_no_touch = ev("NOTOUCH", 0), getenv_blocks = ev("BLOCKS", 8),
          getenv_always = ev("ALWAYS", 0), getenv_carve = ev("CARVE", 0);
HeapPolicy policy;
Statistics history;

std::atomic<size_t> live_bytes = 0;  // as the latest collection found
std::atomic<size_t> capacity = 0;
std::atomic<size_t> thread_count = 0;
size_t touched_bytes = 0;  // unlike `history.peak_used`, it is never reset

int boehm_kinds[static_cast<int>(Contents::SoftReferent) + 1];
int& kind_for(Contents contents) { return boehm_kinds[static_cast<int>(contents)]; }

Participant* participants[8];
size_t participant_count = 0;
GC_push_other_roots_proc mark_machine_stacks = nullptr;
bool clears_soft_references = false;

// --- Boehm's calls into the VM ---

void mark_roots() {
  mark_machine_stacks();
  unloading::mark_roots();
  for (Participant* participant : std::span(participants, participant_count)) participant->mark_roots();
}

// Marks what a java.lang.ref.Reference holds besides its referent.
GC_ms_entry* mark_reference(GC_word* cell, GC_ms_entry* top, GC_ms_entry* limit, GC_word is_soft) {
  const bool keeps_referent = is_soft != 0 && !clears_soft_references;
  auto** words = reinterpret_cast<void**>(cell);
  const size_t count = GC_size(cell) / sizeof(void*);
  for (size_t i = layout::kFirstField / sizeof(void*); i < count; i++) {
    void* word = words[i];
    if (keeps_referent || i * sizeof(void*) != reference_layout.referent)
      top = GC_MARK_AND_PUSH(word, top, limit, &words[i]);
  }
  return top;
}

// Boehm would clear weak links only after the threads have resumed, too late for a plain read of a referent.
void on_collection_event(GC_EventType event) {
  if (event != GC_EVENT_MARK_END) return;
  unloading::mark_owners_of_instances();
  process_weak_references();
  unloading::cut_off_the_dead();
  for (Participant* participant : std::span(participants, participant_count)) participant->sweep();
}

// --- Setting up ---

size_t default_limit() {
  const size_t memory = options.available_memory_bytes ? options.available_memory_bytes : available_memory();
  return align_up(std::max(memory * options.max_heap_percent / 100, 1.0), size_t{1} << 20);
}

void create_kinds() {
  const auto create = [](GC_word descriptor) {
    return static_cast<int>(GC_new_kind(GC_new_free_list(), descriptor, /*add size*/ 0, /*clear*/ 1));
  };
  const GC_word procedure = GC_new_proc(mark_reference);
  kind_for(Contents::Plain) = create(GC_DS_LENGTH);  // unlike Boehm's own pointer-free kind, it is zeroed
  kind_for(Contents::References) = GC_I_NORMAL;
  kind_for(Contents::WeakReferent) = create(GC_MAKE_PROC(procedure, 0));
  kind_for(Contents::SoftReferent) = create(GC_MAKE_PROC(procedure, 1));
}

// --- Collecting ---

size_t allocated_since_collection() {
  const size_t bytes = GC_get_bytes_since_gc();
  return bytes - std::min(bytes, GC_get_expl_freed_bytes_since_gc());
}

size_t used_bytes() { return live_bytes + allocated_since_collection(); }

// Calls `visit(cell, bytes)` for each cell that the latest collection marked.
template <typename Visit>
void for_each_marked_cell(Visit visit) {
  GC_alloc_lock();
  GC_enumerate_reachable_objects_inner(
      [](void* cell, size_t bytes, void* closure) { (*static_cast<Visit*>(closure))(cell, bytes); }, &visit);
  GC_alloc_unlock();
}

void log_collection() {
  const auto millis = [](int64_t nanos) { return static_cast<double>(nanos) / kNanosPerMilli; };
  const std::string line =
      fmt::format("[{:.3f}s][info][gc] GC({}) Pause Full ({}) {}M->{}M({}M) {:.3f}ms\n",
                  millis(history.end_nanos - history.creation_nanos) / 1000, history.collections - 1,
                  name_of(history.cause), history.before.used >> 20, history.after.used >> 20,
                  history.after.capacity >> 20, millis(history.end_nanos - history.start_nanos));
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

// The caller holds the HeapLock, and is about to allocate `wanted_bytes`.
void collect_for(Cause cause, size_t wanted_bytes) {
  const size_t allocated = allocated_since_collection();
  const int64_t previous_end = history.end_nanos;
  if (observer != nullptr) observer->collection_starting();
  history.cause = cause;
  history.before = usage();
  history.start_nanos = monotonic_nanos();
  const int64_t work_start = read_clock(CLOCK_THREAD_CPUTIME_ID);

  collections_begun++;
  clears_soft_references = cause == Cause::LastResort;
  unloading::begin_collection(cause);
  GC_enable();
  GC_gcollect();
  GC_disable();
  size_t live = 0;
  for_each_marked_cell([&](void* /*cell*/, size_t bytes) { live += bytes; });
  live_bytes = live;
  unloading::end_collection(live);

  history.end_nanos = monotonic_nanos();
  touched_bytes = std::max(touched_bytes, history.before.used);
  const HeapPolicy::Cycle cycle = {.allocated_bytes = allocated,
                                   .touched_bytes = touched_bytes,
                                   .running_nanos = history.start_nanos - previous_end,
                                   .collecting_nanos = history.end_nanos - history.start_nanos,
                                   .working_nanos = read_clock(CLOCK_THREAD_CPUTIME_ID) - work_start};
  capacity = policy.capacity_after(cycle, policy.can_hold(live + wanted_bytes) ? live + wanted_bytes : live);
  history.after = usage();
  history.collections++;
  history.allocated_bytes += allocated;
  history.total_nanos += cycle.collecting_nanos;
  history.peak_used = std::max(history.peak_used, history.before.used);
  if (observer != nullptr) observer->collection_ended();
  if (options.verbose_gc) log_collection();
  if (after_collection != nullptr) after_collection(history);
  announce_pending_references();
}

bool is_within_capacity(size_t bytes) { return used_bytes() + bytes <= capacity; }

// `take` asks Boehm for about `bytes`, and gives null if it has no such piece.
template <typename Take>
void* take_or_collect(size_t bytes, Take take) {
  if (void* memory = is_within_capacity(bytes) ? take() : nullptr) return memory;

  const HeapLock lock;
  if (!is_within_capacity(bytes)) {  // unless another thread has just collected
    collect_for(Cause::Allocation, bytes);
    if (!policy.can_hold(live_bytes + bytes)) return nullptr;
  }
  if (void* memory = take()) return memory;
  add_section(bytes, policy.limit());
  return take();
}

void prepare_next_pages(const void* memory, size_t bytes) {
  const size_t allowed = capacity;
  prepare_pages_after(static_cast<const char*>(memory) + bytes, allowed - std::min(allowed, used_bytes()));
}

void* allocate_one(size_t bytes, int kind) {
  void* memory = take_or_collect(bytes, [&] { return GC_generic_malloc(bytes, kind); });
  if (memory != nullptr) prepare_next_pages(memory, bytes);
  return memory;
}

// A free cell, like the VM's own structures, starts with zero or a pointer. A header is neither: its class is
// below 2 GB, and its lock word is either zero or too large for an address.
bool has_object_header(const void* cell) {
  const auto& object = *static_cast<const Object*>(cell);
  const uint32_t lock = object.lock.load(std::memory_order_relaxed);
  return static_cast<int32_t>(object.class_address) > 0 && (lock == layout::kUnlocked || lock > UINT16_MAX);
}

}  // namespace

void initialize() {
  history.creation_nanos = history.end_nanos = monotonic_nanos();
  const size_t limit = options.max_heap_bytes != 0 ? options.max_heap_bytes
                                                   : std::max(default_limit(), options.initial_heap_bytes);
  policy = HeapPolicy(options.initial_heap_bytes, limit);
  history.initial_capacity = capacity = policy.first_capacity();

  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_dont_precollect(1);
  GC_set_markers_count(available_processors());
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_INIT();
  GC_disable();
  GC_allow_register_threads();
  mark_machine_stacks = GC_get_push_other_roots();
  GC_set_push_other_roots(mark_roots);
  GC_set_on_collection_event(on_collection_event);
  watch_suspensions(GC_get_suspend_signal());
  create_kinds();
  add_section(0, limit);
}

void register_current_thread() {
  GC_stack_base base = {};
  CHECK(GC_get_stack_base(&base) == GC_SUCCESS);
  GC_register_my_thread(&base);
  add_machine_stack(base.mem_base);
  thread_count++;
}

void unregister_current_thread() {
  thread_count--;
  remove_machine_stack();
  GC_unregister_my_thread();
}

void* allocate(size_t bytes, Contents contents) {
  const int kind = kind_for(contents);
  if (bytes > tuning::kMaxSpareBytes) return allocate_one(bytes, kind);
  if (void* spare = take_spare(bytes, kind)) return spare;
  if (!is_repeated(bytes, kind)) return allocate_one(bytes, kind);

  const HeapLock lock;
  void* cell = allocate_one(bytes, kind);
  const size_t wanted = cell != nullptr ? plan_spares(bytes, kind, capacity / thread_count) : 0;
  size_t taken = bytes;
  while (taken < wanted && is_within_capacity(bytes) && add_spare(bytes, kind)) taken += bytes;
  return cell;
}

size_t refill(FreeLists& lists, bool scanned, size_t granules) {
  void*& head = lists.heads[scanned][granules];
  const int kind = kind_for(scanned ? Contents::References : Contents::Plain);
  const auto take = [&] { return add_block(head, granules * layout::kGranule, kind); };

  const HeapLock lock;
  if (take_or_collect(kBlockBytes, take) == nullptr) return 0;
  const size_t wanted = plan_refill(scanned, granules, capacity / thread_count);
  size_t bytes = kBlockBytes;
  while (bytes < wanted && is_within_capacity(kBlockBytes) && take() != nullptr) bytes += kBlockBytes;
  prepare_next_pages(head, 0);
  return bytes;
}

void* allocate_for_vm(size_t bytes) {
  const HeapLock lock;
  const auto take = [&] { return GC_generic_malloc(bytes, GC_I_NORMAL); };
  if (void* cell = take()) return cell;
  add_section(bytes, policy.limit());
  if (void* cell = take()) return cell;
  GC_set_max_heap_size(0);  // this cannot throw, so Boehm may add a little to the last section
  void* cell = take();
  GC_set_max_heap_size(1);
  if (cell == nullptr) exit_for_lack_of_memory("the collector");
  return cell;
}

void open_reserve() {
  const HeapLock lock;
  capacity = std::max(capacity.load(), policy.capacity_with_reserve(used_bytes()));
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

void collect(Cause cause) {
  const std::lock_guard no_compilation(compiler_lock);  // so that it can unload classes
  const HeapLock lock;
  collect_for(cause, 0);
}

Usage usage() {
  const HeapLock lock;
  const size_t used = std::min(used_bytes(), policy.limit());
  return {
      .used = used, .capacity = std::clamp(capacity.load(), used, policy.limit()), .limit = policy.limit()};
}

Statistics statistics() {
  const HeapLock lock;
  history.peak_used = std::max(history.peak_used, usage().used);
  Statistics current = history;
  current.allocated_bytes += allocated_since_collection();
  return current;
}

void reset_peak_usage() {
  const HeapLock lock;
  history.peak_used = 0;
}

bool uses_signal(int number) {
  return number == GC_get_suspend_signal() || number == GC_get_thr_restart_signal();
}

Object* as_object(uintptr_t word) {
  void* cell = reinterpret_cast<void*>(word);
  return cell != nullptr && GC_base(cell) == cell && has_object_header(cell) ? static_cast<Object*>(cell)
                                                                             : nullptr;
}

void for_each_object(void (*visit)(Object& object, void* context), void* context) {
  const HeapLock lock;
  collect_for(Cause::Explicit, 0);
  for_each_marked_cell([&](void* cell, size_t /*bytes*/) {
    if (has_object_header(cell)) visit(*static_cast<Object*>(cell), context);
  });
}

void add_participant(Participant& participant) {
  const HeapLock lock;
  CHECK(participant_count < std::size(participants));
  participants[participant_count++] = &participant;
}

void mark_range(const void* begin, const void* end) {
  GC_push_all_eager(const_cast<void*>(begin), const_cast<void*>(end));
}

bool is_marked(const void* cell) { return GC_is_marked(cell) != 0; }

// Boehm's marker cannot be restarted once it has finished, so this traces by itself.
void mark_late(void* start) {
  static auto** const stack =
      static_cast<void**>(map_lazily(policy.limit()));  // half a granule for each cell
  if (stack == nullptr) exit_for_lack_of_memory("the collector");
  size_t depth = 0;
  const auto reach = [&](void* cell) {
    if (cell == nullptr || GC_base(cell) != cell || GC_is_marked(cell) != 0) return;
    GC_set_mark_bit(cell);
    stack[depth++] = cell;
  };
  for (reach(start); depth > 0;) {
    auto** words = static_cast<void**>(stack[--depth]);
    size_t bytes = 0;
    const int kind = GC_get_kind_and_size(words, &bytes);
    if (const ClassOwner* owner = ClassOwner::at(reinterpret_cast<Object*>(words)->class_address))
      reach(owner->anchor);
    if (kind == kind_for(Contents::Plain)) continue;
    const bool skips_referent = kind == kind_for(Contents::WeakReferent) ||
                                (kind == kind_for(Contents::SoftReferent) && clears_soft_references);
    for (size_t i = 0; i < bytes / sizeof(void*); i++) {
      if (!skips_referent || i * sizeof(void*) != reference_layout.referent) reach(words[i]);
    }
  }
}

void for_each_marked_object(void (*visit)(Object& object)) {
  GC_enumerate_reachable_objects_inner(
      [](void* cell, size_t /*bytes*/, void* closure) {
        if (has_object_header(cell)) (*static_cast<decltype(visit)*>(closure))(*static_cast<Object*>(cell));
      },
      &visit);
}

// The marker follows the links of the scanned lists by itself.
void keep_free_cells(const FreeLists& lists) {
  for (void* head : lists.heads[false]) {
    for (void* cell = head; cell != nullptr; cell = *static_cast<void**>(cell)) GC_set_mark_bit(cell);
  }
}

}  // namespace heap
}  // namespace tamp
