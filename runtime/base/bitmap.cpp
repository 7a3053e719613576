#include "runtime/base/bitmap.h"

#include <algorithm>
#include <bit>

#include "runtime/base/machine.h"

namespace tamp {

Bitmap::Bitmap(size_t bits)
    : bytes_((bits / kWordBits + 1) * sizeof(uint64_t)), words_(static_cast<uint64_t*>(map_lazily(bytes_))) {
  if (words_ == nullptr) exit_for_lack_of_memory("the collector");
}

Bitmap::~Bitmap() { unmap(words_, bytes_); }

size_t Bitmap::count(size_t first, size_t end) const {
  size_t total = 0;
  for_each_word(first, end, [&](uint64_t word, uint64_t mask) { total += std::popcount(word & mask); });
  return total;
}

size_t Bitmap::find(bool value, size_t first, size_t end) const {
  const uint64_t flip = value ? 0 : ~uint64_t{0};
  uint64_t mask = ~uint64_t{0} << first % kWordBits;
  for (size_t word = first / kWordBits; word * kWordBits < end; word++, mask = ~uint64_t{0}) {
    if (const uint64_t found = (words_[word] ^ flip) & mask)
      return std::min(end, word * kWordBits + std::countr_zero(found));
  }
  return end;
}

size_t Bitmap::find_end(bool value, size_t first, size_t end) const {
  const uint64_t flip = value ? 0 : ~uint64_t{0};
  uint64_t mask = ~uint64_t{0} >> -end % kWordBits;
  for (size_t words = (end + kWordBits - 1) / kWordBits; words * kWordBits > first;
       words--, mask = ~uint64_t{0}) {
    if (const uint64_t found = (words_[words - 1] ^ flip) & mask)
      return std::max(first, words * kWordBits - std::countl_zero(found));
  }
  return first;
}

}  // namespace tamp
