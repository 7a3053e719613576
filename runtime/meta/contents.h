// What the collector finds in a cell of the heap.
#pragma once

#include <cstdint>

namespace tamp {

enum class Contents : uint8_t {
  Plain,         // no references
  References,    // any word may be one
  WeakReferent,  // likewise, but the referent does not keep its object
  SoftReferent,  // likewise, but the referent keeps its object only while memory lasts
};
inline constexpr int kContentsCount = static_cast<int>(Contents::SoftReferent) + 1;

constexpr bool has_referent(Contents contents) { return contents >= Contents::WeakReferent; }

}  // namespace tamp
