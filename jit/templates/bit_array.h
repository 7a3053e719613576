// A set of small numbers, such as the slots that hold a value, that is quick to walk when most are absent.
#pragma once

#include <bit>
#include <cstdint>

namespace tamp::jit::templates {

template <unsigned kBits>
class BitArray {
 public:
  bool contains(unsigned index) const { return (words_[index / kWordBits] & mask(index)) != 0; }
  void add(unsigned index) { words_[index / kWordBits] |= mask(index); }
  void remove(unsigned index) { words_[index / kWordBits] &= ~mask(index); }
  // Takes no branch. If `is_added` is false, any index will do.
  void add_if(bool is_added, unsigned index) {
    words_[index % kBits / kWordBits] |= uint64_t{is_added} << index % kWordBits;
  }
  void assign(unsigned index, bool is_member) {
    uint64_t& word = words_[index / kWordBits];
    word = (word & ~mask(index)) | uint64_t{is_member} << index % kWordBits;
  }
  // All members are below `end`.
  void clear(unsigned end) {
    for (unsigned word = 0; word * kWordBits < end; word++) words_[word] = 0;
  }

  uint64_t word(unsigned index) const { return words_[index]; }

  // In [first, end), in ascending order. `visit` may remove the member that it is given.
  template <typename Visit>
  void for_each(unsigned first, unsigned end, Visit visit) const {
    uint64_t wanted = ~uint64_t{0} << first % kWordBits;
    for (unsigned base = first - first % kWordBits; base < end; base += kWordBits, wanted = ~uint64_t{0}) {
      if (end - base < kWordBits) wanted &= mask(end) - 1;
      for (uint64_t rest = words_[base / kWordBits] & wanted; rest != 0; rest &= rest - 1)
        visit(static_cast<int>(base) + std::countr_zero(rest));
    }
  }

 private:
  static constexpr unsigned kWordBits = 64;
  static_assert(std::has_single_bit(kBits) && kBits >= kWordBits);
  static uint64_t mask(unsigned index) { return uint64_t{1} << index % kWordBits; }

  uint64_t words_[kBits / kWordBits] = {};
};

}  // namespace tamp::jit::templates
