// How a thread's free list gets new cells from Boehm, which gives one block's worth at a time. The caller
// holds the HeapLock, so no collection sees a list that is half joined.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp::heap {

inline constexpr size_t kBlockBytes = 4096;

// How many blocks the current thread should take for this list now. `collections` is their number so far.
int blocks_to_take(bool scanned, size_t granules, int64_t collections);

// Puts the free cells of one block in front of the list, and returns the first; null if Boehm has none.
void* add_block(void*& head, size_t cell_bytes, int boehm_kind);

}  // namespace tamp::heap
