#include "runtime/object/refilling.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#include <algorithm>
#include <utility>

#include "runtime/object/free_lists.h"
#include "runtime/object/heap_tuning.h"

namespace tamp::heap {
namespace {

// The number of blocks that a thread takes for one purpose. It rises with a turn that comes straight after
// another thread's, and falls with any other.
using Appetite = uint8_t;

// The collector does not see these cells, so the next collection frees them.
struct Spares {
  void* head;
  uint32_t key;
  Appetite appetite;
};

// It starts anew after each collection.
struct Turns {
  uint32_t collection;
  Appetite lists[2][FreeLists::kMaxGranules + 1];
  Spares spares[tuning::kSpareSizes];
};
thread_local Turns turns;
const Turns* latest_turn = nullptr;

bool is_current() { return turns.collection == collections_begun; }

void begin_turn() {
  if (!is_current()) turns = {.collection = collections_begun};
}

size_t bytes_for_turn(Appetite& appetite, size_t share_bytes) {
  if (std::exchange(latest_turn, &turns) != &turns) {
    appetite = std::min(appetite + tuning::kBlocksPerTurn, tuning::kMaxRefillBlocks);
  } else if (appetite > 0) {
    appetite--;
  }
  return std::min(appetite * kBlockBytes, share_bytes / tuning::kRefillsPerShare);
}

uint32_t key_of(size_t bytes, int boehm_kind) { return FreeLists::granules(bytes) << 8 | boehm_kind; }
Spares& spares_for(uint32_t key) { return turns.spares[key % tuning::kSpareSizes]; }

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

size_t plan_refill(bool scanned, size_t granules, size_t share_bytes) {
  begin_turn();
  Appetite& appetite = turns.lists[scanned][granules];
  const size_t bytes = bytes_for_turn(appetite, share_bytes);
  prefetch_distance = appetite == 0 ? tuning::kPrefetchAheadBytes : 0;
  return bytes;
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

// Once the cell is in a register a collection keeps it, so only one that began earlier can have freed it.
void* take_spare(size_t bytes, int boehm_kind) {
  const uint32_t key = key_of(bytes, boehm_kind);
  Spares& spares = spares_for(key);
  void* cell = spares.key == key ? spares.head : nullptr;
  asm volatile("" : "+r"(cell) : : "memory");
  if (cell == nullptr || !is_current()) return nullptr;
  spares.head = std::exchange(link_of(static_cast<char*>(cell)), nullptr);
  return cell;
}

bool is_repeated(size_t bytes, int boehm_kind) {
  begin_turn();
  const uint32_t key = key_of(bytes, boehm_kind);
  Spares& spares = spares_for(key);
  if (spares.key == key) return true;
  if (spares.head == nullptr) spares = {.key = key};
  return false;
}

size_t plan_spares(size_t bytes, int boehm_kind, size_t share_bytes) {
  if (!is_repeated(bytes, boehm_kind)) return 0;  // a collection has come between
  return bytes_for_turn(spares_for(key_of(bytes, boehm_kind)).appetite, share_bytes);
}

bool add_spare(size_t bytes, int boehm_kind) {
  auto* cell = static_cast<char*>(GC_generic_malloc(bytes, boehm_kind));
  if (cell == nullptr) return false;
  link_of(cell) = static_cast<char*>(std::exchange(spares_for(key_of(bytes, boehm_kind)).head, cell));
  return true;
}

}  // namespace tamp::heap
