#include "runtime/object/refilling.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>

#include <algorithm>
#include <utility>

#include "runtime/object/free_lists.h"
#include "runtime/object/heap_tuning.h"

namespace tamp::heap {
namespace {

// What a thread takes for each list. It rises with a refill that comes straight after another thread's, falls
// with any other, and starts anew after a collection.
struct Turns {
  int64_t collection;
  uint8_t blocks[2][FreeLists::kMaxGranules + 1];
};
thread_local Turns turns;
const Turns* latest_turn = nullptr;

char*& link_of(char* cell) { return *reinterpret_cast<char**>(cell); }

// Most cells link to the one just below. Guessing so spares the processor from waiting for each link.
char* last_cell(char* cell, size_t cell_bytes) {
  for (;; cell = link_of(cell)) {
    while (link_of(cell) == cell - cell_bytes) cell -= cell_bytes;
    if (link_of(cell) == nullptr) return cell;
  }
}

// Boehm looks for a block among its shortest free runs first, and needs 60 steps to reach the long ones that
// a collection leaves. Holding a few blocks while it takes the next splits them off as a short run.
void* hold_short_run() {
  static int blocks_left = 0;
  if (blocks_left-- > 0) return nullptr;
  blocks_left = tuning::kShortRunBlocks;
  return GC_malloc_atomic_ignore_off_page(tuning::kShortRunBlocks * kBlockBytes);
}

}  // namespace

size_t plan_refill(bool scanned, size_t granules, int64_t collections, size_t share_bytes) {
  if (turns.collection != collections) turns = {.collection = collections};
  uint8_t& blocks = turns.blocks[scanned][granules];
  if (std::exchange(latest_turn, &turns) != &turns) {
    blocks = std::min(blocks + tuning::kBlocksPerTurn, tuning::kMaxRefillBlocks);
  } else if (blocks > 0) {
    blocks--;
  }
  prefetch_distance = blocks == 0 ? tuning::kPrefetchAheadBytes : 0;
  return std::min<size_t>(blocks * kBlockBytes, share_bytes / tuning::kRefillsPerShare);
}

void* add_block(void*& head, size_t cell_bytes, int boehm_kind) {
  void* short_run = hold_short_run();
  void* cells = nullptr;
  GC_generic_malloc_many(cell_bytes, boehm_kind, &cells);
  if (short_run != nullptr) GC_free(short_run);
  if (cells == nullptr) return nullptr;

  if (head != nullptr) link_of(last_cell(static_cast<char*>(cells), cell_bytes)) = static_cast<char*>(head);
  head = cells;
  return cells;
}

}  // namespace tamp::heap
