// The first touch of a page costs more than all the allocation in it, because the kernel must clear it. Boehm
// uses its range from the bottom up, so a thread of its own touches the pages just above the highest in use.
#pragma once

#include <atomic>
#include <cstdint>

namespace tamp::heap {

// It must outlive the process's threads.
class PageToucher {
 public:
  // Asks for the huge pages from `start` up to `end`. The caller holds the HeapLock.
  void request(uintptr_t start, uintptr_t end);

 private:
  void start_thread();
  [[noreturn]] void run();

  std::atomic<uintptr_t> first_wanted_ = 0, end_wanted_ = 0;
  std::atomic<uint32_t> has_request_ = 0;  // the thread's futex
};

}  // namespace tamp::heap
