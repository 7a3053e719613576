// The unused parts of an address space, for allocators whose pieces come back. Neighbours are merged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace tamp {

class FreeRanges {
 public:
  void add(uintptr_t start, size_t bytes) {
    if (const auto after = sizes_.find(start + bytes); after != sizes_.end()) bytes += remove(after->first);
    if (auto before = sizes_.lower_bound(start); before != sizes_.begin()) {
      --before;
      if (before->first + before->second == start) {
        start = before->first;
        bytes += remove(start);
      }
    }
    sizes_.emplace(start, bytes);
    by_size_.emplace(bytes, start);
  }

  // From the start of the smallest range that has room.
  std::optional<uintptr_t> take(size_t bytes) {
    const auto fitting = by_size_.lower_bound({bytes, 0});
    if (fitting == by_size_.end()) return std::nullopt;
    const uintptr_t start = fitting->second;
    if (const size_t rest = remove(start) - bytes; rest > 0) add(start + bytes, rest);
    return start;
  }

 private:
  size_t remove(uintptr_t start) {
    const size_t bytes = sizes_.extract(start).mapped();
    by_size_.erase({bytes, start});
    return bytes;
  }

  std::map<uintptr_t, size_t> sizes_;  // by start
  std::set<std::pair<size_t, uintptr_t>> by_size_;
};

}  // namespace tamp
