// The blocks behind the free lists. Boehm provides each block and marks its cells, but tamp sweeps it: a
// thread claims a batch, and then clears and links their dead cells by itself. Boehm would do that under its
// own lock, and would take back each empty block only to hand it out again.
// Invariant: only the thread that has claimed a block touches its dead cells or its record.
#pragma once

#include <cstddef>

namespace tamp {

struct FreeLists;

namespace heap {

// How many bytes a thread should claim for a list, given its share of the heap.
size_t bytes_to_claim(const FreeLists& lists, size_t list, size_t share_bytes);

// These claim blocks, at least one if they can, until they have `bytes` free. They give what they got.
size_t claim_swept_blocks(FreeLists& lists, size_t list, size_t bytes);  // left by the latest collection
size_t claim_fresh_blocks(FreeLists& lists, size_t list, size_t bytes);  // from Boehm, under the HeapLock

// Fills an empty list from the thread's claim, and gives the bytes now in it.
size_t fill_from_claim(FreeLists& lists, size_t list);

// --- Under the HeapLock ---

void give_up_claims(FreeLists& lists);

// Whether the cell is dead, and marked only so that Boehm leaves its block alone.
bool is_pin(const void* cell);

struct Census {
  size_t live_bytes;  // in the whole heap
  size_t kept_bytes;  // in empty blocks that Boehm does not get back
};
// Once marking is over, with the threads still stopped: finds the blocks that have room. If it `may_keep`
// empty ones, each list keeps what it has steadily needed.
Census sweep_blocks(bool may_keep);

}  // namespace heap
}  // namespace tamp
