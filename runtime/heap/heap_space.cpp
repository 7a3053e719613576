// The first touch of a page costs more than all the allocation in it, because the kernel must clear it: up to
// a fifth of a short program's time. Boehm uses a section from the bottom up, so a thread of its own touches
// the pages just above the highest in use.
#include "runtime/heap/heap_space.h"

#define GC_NO_THREAD_REDIRECTS  // or the collector would register the touching thread, and try to stop it
#include <gc/gc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <utility>

#include "runtime/base/futex.h"
#include "runtime/base/java_types.h"
#include "runtime/base/machine.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/heap_tuning.h"

namespace tamp::heap {
namespace {

constexpr size_t kPageBytes = 4096;

size_t last_section_bytes = 0;

// The newest section, without the start that small programs stay in. The HeapLock guards these.
uintptr_t section_start = 0, section_end = 0;
uintptr_t used_end = 0, wanted_end = 0, touched_end = 0;

std::atomic<uint32_t> has_request = 0;  // the futex of the touching thread

// The address of a huge page that is wanted and not yet touched, or else 0.
uintptr_t claim_huge_page() {
  const HeapLock lock;
  if (touched_end < wanted_end) return std::exchange(touched_end, touched_end + tuning::kHugePageBytes);
  has_request = 0;
  return 0;
}

// Adding zero atomically does no harm if the program has got there first. MADV_POPULATE_WRITE would hold up
// every `mmap` in the process.
void* touch_pages(void* /*unused*/) {
  for (;;) {
    futex_wait(has_request, 0);
    while (const uintptr_t start = claim_huge_page()) {
      for (size_t offset = 0; offset < tuning::kHugePageBytes; offset += kPageBytes)
        asm volatile("lock addb $0, %0" : "+m"(*reinterpret_cast<char*>(start + offset)));
    }
  }
}

// Without the thread, the program touches its pages by itself.
void start_touching_thread() {
  if (available_processors() == 1) return;
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &all);
  pthread_attr_setstacksize(&attributes, 16 * kPageBytes);
  pthread_t thread = {};
  if (pthread_create(&thread, &attributes, touch_pages, nullptr) == 0)
    pthread_setname_np(thread, "Heap pages");
  pthread_attr_destroy(&attributes);
}

}  // namespace

// The heap grows in a few steep steps. The last holds the whole limit in one piece, so the largest arrays
// fit.
bool add_section(size_t wanted_bytes, size_t limit) {
  const size_t whole = (limit + tuning::kHeapReserveBytes) * tuning::kFragmentationFactor;
  if (last_section_bytes == whole) return false;
  size_t bytes =
      std::max({tuning::kFirstSectionBytes, last_section_bytes * tuning::kSectionGrowth, 2 * wanted_bytes});
  if (bytes * tuning::kSectionGrowth > whole) bytes = whole;

  GC_set_max_heap_size(0);
  // If address space is short, Boehm is left to go on in small steps of its own.
  if (GC_expand_hp(bytes) == 0) return false;
  GC_set_max_heap_size(1);  // it must fail rather than grow by itself

  // Boehm does not say where a section lies, but only the newest has room for more than the one before it.
  constexpr size_t kMargin = size_t{1} << 20;
  const size_t probe_bytes = std::exchange(last_section_bytes, bytes) + kMargin;
  auto* start = static_cast<char*>(GC_malloc_atomic_ignore_off_page(probe_bytes));
  GC_free(start);

  section_start = reinterpret_cast<uintptr_t>(start) + tuning::kSmallPageHeapBytes;
  section_end = reinterpret_cast<uintptr_t>(start) + bytes - kMargin;
  used_end = wanted_end = touched_end = 0;
  madvise(start + tuning::kSmallPageHeapBytes, section_end - section_start, MADV_HUGEPAGE);
  return true;
}

void note_handed_out(const void* end) {
  const auto address = reinterpret_cast<uintptr_t>(end);
  if (address >= section_start && address <= section_end) used_end = std::max(used_end, address);
}

void prepare_pages(size_t spare_bytes) {
  const uintptr_t to =
      align_up(used_end + std::min(spare_bytes, tuning::kTouchAheadBytes), tuning::kHugePageBytes);
  if (used_end == 0 || to <= wanted_end || to > section_end) return;

  static bool has_thread = false;
  if (!std::exchange(has_thread, true)) start_touching_thread();
  touched_end = std::max<uintptr_t>(touched_end, align_up(used_end, tuning::kHugePageBytes));
  wanted_end = to;
  if (has_request.exchange(1) == 0) futex_wake_one(has_request);
}

}  // namespace tamp::heap
