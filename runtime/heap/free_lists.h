// A thread's own free cells, from which both tiers allocate without a lock.
// Invariant: a cell is all zeros, unless it `is_left_dirty`, but for word 0, which links it to the next. A
// collection may follow the links at any instruction, so a cell's word 0 is overwritten only after the head
// has moved on.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/meta/contents.h"
#include "runtime/object/layout.h"

namespace tamp {

namespace heap {
struct Block;
}

// Each kind of `Contents` has a row of lists, one for each size of cell.
struct FreeLists {
  // Each multiple of a granule up to this has its lists, and the tiers take such cells inline.
  static constexpr size_t kMaxInlineBytes = 512;
  // The larger cells: the most that go 7, 6, ... 2 times into 4 KB, and then 1, 2 and 3 times 4 KB.
  static constexpr size_t kLargerCellBytes[] = {576, 672, 816, 1024, 1360, 2048, 4096, 8192, 12288};
  static constexpr size_t kMaxClearedPlainBytes = 2048;
  static constexpr size_t kInlineSizes = kMaxInlineBytes / layout::kGranule + 1;  // with the unused size 0
  static constexpr size_t kSizes = kInlineSizes + sizeof(kLargerCellBytes) / sizeof(size_t);
  static constexpr size_t kMaxBytes = kLargerCellBytes[kSizes - kInlineSizes - 1];
  static constexpr size_t kCount = kContentsCount * kSizes;

  void* heads[kCount] = {};
  heap::Block* claimed[kCount] = {};  // where each list's next cells will come from
  uint16_t blocks_used[kCount] = {};  // so far, up to a bound
  size_t claimed_bytes = 0;           // that are free, for all lists

  static constexpr size_t inline_list(Contents contents, size_t bytes) {
    return static_cast<size_t>(contents) * kSizes + (bytes + layout::kGranule - 1) / layout::kGranule;
  }
  static constexpr size_t list_for(Contents contents, size_t bytes) {
    if (bytes <= kMaxInlineBytes) return inline_list(contents, bytes);
    size_t list = static_cast<size_t>(contents) * kSizes + kInlineSizes;
    while (cell_bytes(list) < bytes) list++;
    return list;
  }
  static constexpr Contents contents(size_t list) { return static_cast<Contents>(list / kSizes); }
  static constexpr size_t cell_bytes(size_t list) {
    const size_t size = list % kSizes;
    return size < kInlineSizes ? size * layout::kGranule : kLargerCellBytes[size - kInlineSizes];
  }

  // Whoever takes such a cell clears what it needs of it, which may be little more than half.
  static constexpr bool is_left_dirty(size_t list) {
    return contents(list) == Contents::Plain && cell_bytes(list) > kMaxClearedPlainBytes;
  }

  // A cell whose word 0 the caller must overwrite; null if the list is empty.
  void* pop(size_t list) {
    void* cell = heads[list];
    if (cell == nullptr) [[unlikely]]
      return nullptr;
    heads[list] = *static_cast<void**>(cell);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return cell;
  }
};

}  // namespace tamp
