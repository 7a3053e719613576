// How a thread's free list gets new cells from Boehm, which gives one block's worth at a time. The caller
// holds the HeapLock, so no collection sees a list that is half joined.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp::heap {

inline constexpr size_t kBlockBytes = 4096;

// Boehm hands out blocks in rising order, so compiled code prefetches this far above each new object. It is 0
// while threads take turns: a block fetched into the wrong processor's cache costs more than a cold one.
inline constinit thread_local size_t prefetch_distance = 0;

// From `fs`. It is the same in every thread.
inline uintptr_t offset_of_prefetch_distance() {
  return reinterpret_cast<uintptr_t>(&prefetch_distance) -
         reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
}

// How many bytes the current thread should take for this list now: more while threads take turns.
// `collections` is their number so far, and `share_bytes` one thread's share of the heap.
size_t plan_refill(bool scanned, size_t granules, int64_t collections, size_t share_bytes);

// Puts the free cells of one block in front of the list, and returns the first; null if Boehm has none.
void* add_block(void*& head, size_t cell_bytes, int boehm_kind);

}  // namespace tamp::heap
