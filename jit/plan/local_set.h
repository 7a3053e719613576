// A set of local variable slots. The first 64 need no allocation.
#pragma once

#include <cstdint>
#include <vector>

namespace tamp::jit {

class LocalSet {
 public:
  bool contains(int local) const {
    if (local < kWordBits) return (first_ & bit(local)) != 0;
    const size_t index = local / kWordBits - 1;
    return index < rest_.size() && (rest_[index] & bit(local)) != 0;
  }
  void add(int local) { word(local) |= bit(local); }
  void remove(int local) { word(local) &= ~bit(local); }

  // Returns whether this set grew.
  bool add_all(const LocalSet& other) {
    uint64_t added = other.first_ & ~first_;
    first_ |= other.first_;
    if (rest_.size() < other.rest_.size()) rest_.resize(other.rest_.size());
    for (size_t i = 0; i < other.rest_.size(); i++) {
      added |= other.rest_[i] & ~rest_[i];
      rest_[i] |= other.rest_[i];
    }
    return added != 0;
  }

 private:
  static constexpr int kWordBits = 64;
  static uint64_t bit(int local) { return uint64_t{1} << (local % kWordBits); }

  uint64_t& word(int local) {
    if (local < kWordBits) return first_;
    const size_t index = local / kWordBits - 1;
    if (index >= rest_.size()) rest_.resize(index + 1);
    return rest_[index];
  }

  uint64_t first_ = 0;
  std::vector<uint64_t> rest_;
};

}  // namespace tamp::jit
