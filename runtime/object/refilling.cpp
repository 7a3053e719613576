#include "runtime/object/refilling.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>

#include <utility>

#include "runtime/object/free_lists.h"
#include "runtime/object/heap_tuning.h"

namespace tamp::heap {
namespace {

// How often, since a collection, a thread has refilled each list straight after another thread's refill.
struct Turns {
  int64_t collection;
  uint8_t counts[2][FreeLists::kMaxGranules + 1];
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

int blocks_to_take(bool scanned, size_t granules, int64_t collections) {
  if (std::exchange(latest_turn, &turns) == &turns) return 1;
  if (turns.collection != collections) turns = {.collection = collections};
  uint8_t& count = turns.counts[scanned][granules];
  const int blocks = 1 + count / tuning::kTurnsPerRefillBlock;
  if (blocks < tuning::kMaxRefillBlocks) count++;
  return blocks;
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
