// A stretch of the heap's addresses.
#pragma once

#include <cstddef>

namespace tamp::heap {

struct Range {
  char* start = nullptr;
  char* end = nullptr;

  size_t bytes() const { return end - start; }
  bool empty() const { return start == end; }
  bool contains(const void* address) const { return address >= start && address < end; }
  bool overlaps(Range other) const { return start < other.end && other.start < end; }

  // Splits off the first few bytes.
  Range take(size_t count) {
    start += count;
    return {start - count, start};
  }
};

}  // namespace tamp::heap
