// A thread's own free cells, from which both tiers allocate without a lock.
// Invariant: a cell is all zeros but for word 0, which links it to the next.
#pragma once

#include <cstddef>

#include "runtime/object/layout.h"

namespace tamp {

struct FreeLists {
  static constexpr size_t kMaxGranules = 32;
  static constexpr size_t kMaxBytes = kMaxGranules * layout::kGranule;

  // Indexed by whether the collector scans the cell, then by its size in granules.
  void* heads[2][kMaxGranules + 1] = {};

  static constexpr size_t granules(size_t bytes) { return (bytes + layout::kGranule - 1) / layout::kGranule; }
};

}  // namespace tamp
