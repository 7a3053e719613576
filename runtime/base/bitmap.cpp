#include "runtime/base/bitmap.h"

#include <algorithm>
#include <bit>

#include "runtime/base/system/machine.h"

namespace tamp {
namespace {

// A search passes a long run so many words at a time.
constexpr size_t kStride = 8;

bool are_all(uint64_t value, const uint64_t* words) {
  uint64_t difference = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < kStride; i++) difference |= words[i] ^ value;
  return difference == 0;
}

}  // namespace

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
    if (word % kStride != kStride - 1) continue;
    while ((word + kStride + 1) * kWordBits <= end && are_all(flip, words_ + word + 1)) word += kStride;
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
