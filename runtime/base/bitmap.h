// A long row of bits, all clear at first, that takes memory only where it is written. Ranges are [first,
// end), and only a search takes an empty one.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tamp {

class Bitmap {
 public:
  explicit Bitmap(size_t bits);
  ~Bitmap();
  Bitmap(const Bitmap&) = delete;
  Bitmap& operator=(const Bitmap&) = delete;

  bool test(size_t index) const {
    const uint64_t word = std::atomic_ref(words_[index / kWordBits]).load(std::memory_order_relaxed);
    return (word >> index % kWordBits & 1) != 0;
  }

  void set(size_t first, size_t end) {
    for_each_word(first, end, [](uint64_t& word, uint64_t mask) { word |= mask; });
  }
  void clear(size_t first, size_t end) {
    for_each_word(first, end, [](uint64_t& word, uint64_t mask) { word &= ~mask; });
  }
  // Sets a range that other threads may be setting too, and says whether this call came first.
  bool claim(size_t first, size_t end) {
    uint64_t earlier = 0;
    for_each_word(first, end, [&, first_word = words_ + first / kWordBits](uint64_t& word, uint64_t mask) {
      if (&word == first_word)
        earlier = std::atomic_ref(word).fetch_or(mask, std::memory_order_relaxed) & mask;
      else
        std::atomic_ref(word).fetch_or(mask, std::memory_order_relaxed);
    });
    return earlier == 0;
  }

  size_t count(size_t first, size_t end) const;
  // The first bit that has `value`, or else `end`.
  size_t find(bool value, size_t first, size_t end) const;
  // One past the last bit that has `value`, or else `first`.
  size_t find_end(bool value, size_t first, size_t end) const;

 private:
  static constexpr size_t kWordBits = 64;

  template <typename Visit>
  [[gnu::always_inline]] void for_each_word(size_t first, size_t end, Visit visit) const {
    uint64_t* word = words_ + first / kWordBits;
    uint64_t mask = ~uint64_t{0} << first % kWordBits;
    for (uint64_t* last = words_ + (end - 1) / kWordBits; word < last; word++, mask = ~uint64_t{0})
      visit(*word, mask);
    visit(*word, mask & ~uint64_t{0} >> -end % kWordBits);
  }

  const size_t bytes_;
  uint64_t* const words_;
};

}  // namespace tamp
