// Follows the exception handlers that cover a rising bci, so that a pass over a long method does not search
// its whole table at every step.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/classfile/bytecode.h"

namespace tamp {

class CoveringHandlers {
 public:
  CoveringHandlers() = default;
  explicit CoveringHandlers(std::span<const ExceptionHandler> table) : table_(table), waiting_(table.size()) {
    for (size_t i = 0; i < table.size(); i++) waiting_[i] = i;
    std::sort(waiting_.begin(), waiting_.end(),
              [&](size_t a, size_t b) { return table[a].start > table[b].start; });
  }

  // True if that has changed `indices`.
  bool move_to(int bci) {
    bool has_changed = std::erase_if(covering_, [&](size_t i) { return table_[i].end <= bci; }) != 0;
    for (; !waiting_.empty() && table_[waiting_.back()].start <= bci; waiting_.pop_back()) {
      const size_t index = waiting_.back();
      if (!table_[index].covers(bci)) continue;
      covering_.insert(std::lower_bound(covering_.begin(), covering_.end(), index), index);
      has_changed = true;
    }
    return has_changed;
  }

  // Into the table, and in its order.
  std::span<const size_t> indices() const { return covering_; }

 private:
  std::span<const ExceptionHandler> table_;
  std::vector<size_t> waiting_;  // the last starts first
  std::vector<size_t> covering_;
};

}  // namespace tamp
