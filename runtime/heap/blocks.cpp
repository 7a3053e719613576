#include "runtime/heap/blocks.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include "runtime/base/check.h"
#include "runtime/base/spin_lock.h"
#include "runtime/heap/free_lists.h"
#include "runtime/heap/heap_space.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/marking.h"

namespace tamp::heap {

constexpr size_t kBlockBytes = 4096;  // Boehm's. A larger cell takes several, and the first stands for all.

struct Block {
  enum class State : uint8_t { Foreign, Idle, Claimed };

  std::bitset<kBlockBytes / layout::kGranule> live;  // by the granule at which a cell starts
  char* start;
  Block* next;  // in a supply or a claim
  uint16_t live_cells;
  uint8_t list;
  State state;
  bool has_marks;  // only during `sweep_blocks`
  bool is_pinned;

  size_t cell_bytes() const { return FreeLists::cell_bytes(list); }
  size_t cells() const { return std::max<size_t>(kBlockBytes / cell_bytes(), 1); }
  size_t free_bytes() const { return (cells() - live_cells) * cell_bytes(); }

  void forget_cells() {
    live.reset();
    live_cells = 0;
  }
};

namespace {

// --- The records, in order of address ---

using Region = std::array<Block, 512>;
constexpr size_t kRegionBytes = std::tuple_size_v<Region> * kBlockBytes;

std::map<uintptr_t, Region>& regions() {
  static auto& all = *new std::map<uintptr_t, Region>();
  return all;
}

uintptr_t region_of(const void* cell) { return reinterpret_cast<uintptr_t>(cell) / kRegionBytes; }
size_t block_in_region(const void* cell) {
  return reinterpret_cast<uintptr_t>(cell) % kRegionBytes / kBlockBytes;
}

// Null for a cell that Boehm sweeps.
Block* block_of(const void* cell) {
  const auto region = regions().find(region_of(cell));
  Block* block = region != regions().end() ? &region->second[block_in_region(cell)] : nullptr;
  return block != nullptr && block->state != Block::State::Foreign ? block : nullptr;
}

// --- Claiming ---

// What all threads have for one list.
struct Supply {
  Block* first;  // rising addresses, which the processor prefetches best
  std::atomic<size_t> claimed_bytes;
  size_t claimed_bytes_before;  // between the two latest collections
};
Supply supplies[FreeLists::kCount];
SpinLock supplies_lock;

// A claim is a ring, held by its last block, so that it keeps its order.
void add_to_claim(FreeLists& lists, Block& block) {
  Block* last = std::exchange(lists.claimed[block.list], &block);
  block.next = last != nullptr ? std::exchange(last->next, &block) : &block;
  block.state = Block::State::Claimed;
}

Block* take_first_of_claim(FreeLists& lists, size_t list) {
  Block* last = lists.claimed[list];
  if (last == nullptr) return nullptr;
  if (last->next == last) lists.claimed[list] = nullptr;
  return std::exchange(last->next, last->next->next);
}

// Boehm never sweeps a kind of which it has made no single small cell, and that leaves the sweeping to tamp.
// It would try for a single cell if it had no block, so a trial with a large one comes first.
char* take_block_from_boehm(size_t cell_bytes, int kind) {
  if (2 * GC_get_free_bytes() < GC_get_heap_size()) {
    void* trial = GC_generic_malloc(kBlockBytes, boehm_kind(Contents::Plain));
    if (trial == nullptr) return nullptr;
    GC_free(trial);
  }
  void* cells = nullptr;
  GC_generic_malloc_many(cell_bytes, kind, &cells);
  CHECK(cells != nullptr || cell_bytes >= kBlockBytes);
  return static_cast<char*>(cells) - reinterpret_cast<uintptr_t>(cells) % kBlockBytes;
}

Block* take_fresh_block(size_t list) {
  char* start = take_block_from_boehm(FreeLists::cell_bytes(list), boehm_kind(FreeLists::contents(list)));
  if (start == nullptr) return nullptr;
  note_handed_out(start + kBlockBytes);
  Block& block = regions()[region_of(start)][block_in_region(start)];
  CHECK(block.state == Block::State::Foreign);
  block = {.start = start, .list = static_cast<uint8_t>(list)};
  return &block;
}

Block* take_swept_block(size_t list) {
  Block*& first = supplies[list].first;
  return first != nullptr ? std::exchange(first, first->next) : nullptr;
}

size_t claim_blocks(FreeLists& lists, size_t list, size_t wanted_bytes, Block* (*take)(size_t list)) {
  size_t bytes = 0;
  while (Block* block = take(list)) {
    add_to_claim(lists, *block);
    bytes += block->free_bytes();
    if (bytes >= wanted_bytes) break;
  }
  supplies[list].claimed_bytes += bytes;
  lists.claimed_bytes += bytes;
  return bytes;
}

// Clears the dead cells and hangs them on `link`. Gives the link of the last.
void** link_dead_cells(const Block& block, void** link) {
  const size_t cell_bytes = block.cell_bytes();
  const size_t bytes = block.cells() * cell_bytes;
  const auto is_dead = [&](size_t offset) {
    return offset < bytes && !block.live[offset / layout::kGranule];
  };
  for (size_t from = 0; from < bytes; from += cell_bytes) {
    if (!is_dead(from)) continue;
    size_t to = block.live_cells == 0 ? bytes : from + cell_bytes;
    while (is_dead(to)) to += cell_bytes;
    char* const end = block.start + to;
    std::memset(block.start + from, 0, FreeLists::is_left_dirty(block.list) ? sizeof(void*) : to - from);
    for (char* cell = block.start + from; cell < end; cell += cell_bytes) {
      *link = cell;
      link = reinterpret_cast<void**>(cell);
    }
    from = to;
  }
  return link;
}

// --- Sweeping ---

// Copies Boehm's marks, and gives the bytes that are marked.
size_t note_live_cells() {
  struct Progress {
    size_t bytes = 0;
    uintptr_t page = 0;
    Block* block = nullptr;  // at `page`, unless it is Boehm's or claimed
  } progress;

  const auto note = [](void* cell, size_t bytes, void* closure) {
    auto& [live_bytes, page, block] = *static_cast<Progress*>(closure);
    const auto address = reinterpret_cast<uintptr_t>(cell);
    live_bytes += bytes;
    if (address / kBlockBytes != page) [[unlikely]] {
      page = address / kBlockBytes;
      block = block_of(cell);
      if (block == nullptr) return;
      const bool is_first = !std::exchange(block->has_marks, true);
      if (block->state == Block::State::Claimed) block = nullptr;
      if (block != nullptr && is_first) block->forget_cells();
    }
    if (block == nullptr) return;
    block->live[address % kBlockBytes / layout::kGranule] = true;
    block->live_cells++;
  };
  GC_enumerate_reachable_objects_inner(note, &progress);
  return progress.bytes;
}

// Builds a supply anew.
class Restocking {
 public:
  void begin(Supply& supply, bool may_keep) {
    const size_t claimed = supply.claimed_bytes.exchange(0);
    const size_t steady = std::min(claimed, std::exchange(supply.claimed_bytes_before, claimed));
    wanted_bytes_ = may_keep ? steady + steady / tuning::kNeedsPerSpareBlock : 0;
    supply.first = nullptr;
    end_ = &supply.first;
  }

  bool wants_more() const { return wanted_bytes_ > 0; }

  void add(Block& block) {
    wanted_bytes_ -= std::min(wanted_bytes_, block.free_bytes());
    block.next = nullptr;
    *std::exchange(end_, &block.next) = &block;
  }

 private:
  size_t wanted_bytes_ = 0;
  Block** end_ = nullptr;
};

// Boehm frees a block that has no marks.
void pin(Block& block) {
  GC_set_mark_bit(block.start);
  block.is_pinned = true;
}

// Gives the bytes that it keeps from Boehm for the supply.
size_t sweep(Block& block, Restocking& restocking) {
  const bool has_marks = std::exchange(block.has_marks, false);
  block.is_pinned = false;
  if (block.state == Block::State::Claimed) {
    if (!has_marks) pin(block);
  } else if (has_marks) {
    if (block.free_bytes() >= tuning::kMinFreeBytesInBlock) restocking.add(block);
  } else if (restocking.wants_more()) {
    block.forget_cells();
    pin(block);
    restocking.add(block);
    return block.free_bytes();
  } else {
    block.state = Block::State::Foreign;
  }
  return 0;
}

}  // namespace

size_t bytes_to_claim(const FreeLists& lists, size_t list, size_t share_bytes) {
  const size_t allowance = share_bytes - std::min(share_bytes, lists.claimed_bytes);
  return std::min(lists.blocks_used[list] * kBlockBytes / tuning::kUsesPerClaim,
                  allowance / tuning::kClaimsPerShare);
}

size_t claim_swept_blocks(FreeLists& lists, size_t list, size_t bytes) {
  const SpinLock::Guard guard(supplies_lock);
  return claim_blocks(lists, list, bytes, take_swept_block);
}

size_t claim_fresh_blocks(FreeLists& lists, size_t list, size_t bytes) {
  return claim_blocks(lists, list, bytes, take_fresh_block);
}

void give_up_claims(FreeLists& lists) {
  for (size_t list = 0; list < FreeLists::kCount; list++) {
    while (Block* block = take_first_of_claim(lists, list)) block->state = Block::State::Idle;
  }
}

bool is_pin(const void* cell) {
  const Block* block = block_of(cell);
  return block != nullptr && block->is_pinned;
}

// A collection keeps the cells through their block's claim, and afterwards through the list.
size_t fill_from_claim(FreeLists& lists, size_t list) {
  std::array<Block*, tuning::kBlocksPerList> blocks = {};
  void* head = nullptr;
  void** link = &head;
  size_t bytes = 0;
  for (Block*& block : blocks) {
    block = bytes < blocks.size() * kBlockBytes ? take_first_of_claim(lists, list) : nullptr;
    if (block == nullptr) break;
    link = link_dead_cells(*block, link);
    bytes += block->free_bytes();
    if (lists.blocks_used[list] < tuning::kMaxClaimBlocks * tuning::kUsesPerClaim) lists.blocks_used[list]++;
  }
  lists.claimed_bytes -= bytes;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  lists.heads[list] = head;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  for (Block* block : blocks) {
    if (block != nullptr) block->state = Block::State::Idle;
  }
  return bytes;
}

Census sweep_blocks(bool may_keep) {
  Census census = {.live_bytes = note_live_cells(), .kept_bytes = 0};
  Restocking restockings[FreeLists::kCount];
  for (size_t list = 0; list < FreeLists::kCount; list++) restockings[list].begin(supplies[list], may_keep);
  for (auto& [address, region] : regions()) {
    for (Block& block : region) {
      if (block.state != Block::State::Foreign) census.kept_bytes += sweep(block, restockings[block.list]);
    }
  }
  return census;
}

}  // namespace tamp::heap
