// How a thread takes cells from Boehm, which gives one block's worth, or one larger object, at a time. While
// threads take turns at that, each takes more in a turn. The caller holds the HeapLock, so no
// collection sees a list that is half joined.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tamp::heap {

inline constexpr size_t kBlockBytes = 4096;

inline std::atomic<uint32_t> collections_begun = 0;

// Boehm hands out blocks in rising order, so compiled code prefetches this far above each new object. It is 0
// while threads take turns: a block fetched into the wrong processor's cache costs more than a cold one.
inline constinit thread_local size_t prefetch_distance = 0;

// From `fs`. It is the same in every thread.
inline uintptr_t offset_of_prefetch_distance() {
  return reinterpret_cast<uintptr_t>(&prefetch_distance) -
         reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
}

// --- Free lists ---

// How many bytes the current thread should take for this list now, given its share of the heap.
size_t plan_refill(bool scanned, size_t granules, size_t share_bytes);

// Puts the free cells of one block in front of the list, and returns the first; null if Boehm has none.
void* add_block(void*& head, size_t cell_bytes, int boehm_kind);

// --- Spares: cells too large for a free list, of the sizes that a thread has lately asked for ---

// These two need no lock.
void* take_spare(size_t bytes, int boehm_kind);  // zeroed; null if the thread has none
bool is_repeated(size_t bytes, int boehm_kind);  // it also notes the size, for the next time

// How many bytes of such cells the thread should take now, having no spare.
size_t plan_spares(size_t bytes, int boehm_kind, size_t share_bytes);
bool add_spare(size_t bytes, int boehm_kind);

}  // namespace tamp::heap
