#include "runtime/heap/space/page_toucher.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>

#include "runtime/base/java_types.h"
#include "runtime/base/system/futex.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/heap_tuning.h"

namespace tamp::heap {

void PageToucher::request(uintptr_t start, uintptr_t end) {
  start = align_up(start, tuning::kHugePageBytes);
  end -= end % tuning::kHugePageBytes;
  if (end <= std::max(start, end_wanted_.load())) return;
  if (end_wanted_ == 0) start_thread();
  first_wanted_ = start;
  end_wanted_ = end;
  if (has_request_.exchange(1) == 0) futex_wake_one(has_request_);
}

// Without the thread, the program touches its pages by itself.
void PageToucher::start_thread() {
  if (available_processors() == 1) return;
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &all);
  pthread_attr_setstacksize(&attributes, 16 * tuning::kPageBytes);
  pthread_t thread = {};
  const auto body = [](void* toucher) -> void* { static_cast<PageToucher*>(toucher)->run(); };
  if (pthread_create(&thread, &attributes, body, this) == 0) pthread_setname_np(thread, "Heap pages");
  pthread_attr_destroy(&attributes);
}

// Adding zero atomically does no harm if the program has got there first. MADV_POPULATE_WRITE would hold up
// every `mmap` in the process.
void PageToucher::run() {
  for (uintptr_t next = 0;;) {
    while (has_request_.exchange(0) == 0) futex_wait(has_request_, 0);
    for (; (next = std::max(next, first_wanted_.load())) < end_wanted_; next += tuning::kPageBytes)
      asm volatile("lock addb $0, %0" : "+m"(*reinterpret_cast<char*>(next)));
  }
}

}  // namespace tamp::heap
