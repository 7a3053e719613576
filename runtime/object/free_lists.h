// A thread's own free cells, from which both tiers allocate without a lock.
// Invariant: a cell is all zeros but for word 0, which links it to the next. A collection may follow the
// links at any instruction, so a cell's word 0 is overwritten only after the head has moved on.
#pragma once

#include <atomic>
#include <cstddef>

#include "runtime/object/layout.h"

namespace tamp {

struct FreeLists {
  static constexpr size_t kMaxGranules = 32;
  static constexpr size_t kMaxBytes = kMaxGranules * layout::kGranule;

  // Indexed by whether the collector scans the cell, then by its size in granules.
  void* heads[2][kMaxGranules + 1] = {};

  static constexpr size_t granules(size_t bytes) { return (bytes + layout::kGranule - 1) / layout::kGranule; }

  // A cell whose word 0 the caller must overwrite; null if the list is empty.
  void* pop(bool scanned, size_t granules) {
    void*& head = heads[scanned][granules];
    void* cell = head;
    if (cell == nullptr) [[unlikely]]
      return nullptr;
    head = *static_cast<void**>(cell);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return cell;
  }
};

}  // namespace tamp
