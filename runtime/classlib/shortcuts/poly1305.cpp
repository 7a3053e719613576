// A shortcut for Poly1305 (RFC 8439). Lane i of n takes the blocks i, i + n and so on, and multiplies by the
// n-th power of the key. Numbers are modulo 2^130 - 5, in five limbs of 26 bits, as the library has them.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

constexpr int kLimbs = 5, kLimbBits = 26;
constexpr uint64_t kLimbMask = (1 << kLimbBits) - 1;
constexpr size_t kBlockBytes = 16;

// `Word` is a uint64_t, or a vector of them.
template <typename Word>
struct Number {
  Word limbs[kLimbs];

  // Leaves each limb with hardly more than its 26 bits.
  void carry() {
#pragma GCC unroll 6
    for (int step = 0; step <= kLimbs; step++) {
      const int i = step % kLimbs;
      const Word excess = limbs[i] >> kLimbBits;
      limbs[i] &= kLimbMask;
      limbs[(i + 1) % kLimbs] += i + 1 == kLimbs ? excess + (excess << 2) : excess;
    }
  }

  void multiply(const Number& factor) {
    Number product = {};
#pragma GCC unroll 25
    for (int pair = 0; pair < kLimbs * kLimbs; pair++) {
      const int i = pair / kLimbs, j = pair % kLimbs;
      const Word& limb = factor.limbs[j];
      product.limbs[(i + j) % kLimbs] += limbs[i] * (i + j < kLimbs ? limb : limb + (limb << 2));
    }
    *this = product;
    carry();
  }

  // A block has a one above its two words.
  void add_block(const Word& low, const Word& high) {
    limbs[0] += low & kLimbMask;
    limbs[1] += low >> 26 & kLimbMask;
    limbs[2] += (low >> 52 | high << 12) & kLimbMask;
    limbs[3] += high >> 14 & kLimbMask;
    limbs[4] += high >> 40 | 1 << 24;
  }
};
using Scalar = Number<uint64_t>;

// The library's limbs may be negative. A multiple of the modulus lifts them.
Scalar read_number(Array& limbs) {
  constexpr uint64_t kMultiple = 64;
  Scalar number;
  for (int i = 0; i < kLimbs; i++)
    number.limbs[i] = limbs.data<uint64_t>()[i] + kMultiple * (i == 0 ? kLimbMask - 4 : kLimbMask);
  number.carry();
  return number;
}

uint64_t word_at(const uint8_t* bytes, size_t index) {
  uint64_t word = 0;
  std::memcpy(&word, bytes + index * sizeof word, sizeof word);
  return word;
}

template <size_t kLanes>
void add_in_lanes(Scalar& sum, const Scalar& key, const uint8_t* text, size_t rounds) {
  using Words = Vector<uint64_t, kLanes * sizeof(uint64_t)>;
  Number<Words> sums = {}, last_factors, factor;
  Scalar power = key;
  for (size_t lane = kLanes; lane-- > 0; power.multiply(key))
    for (int i = 0; i < kLimbs; i++) last_factors.limbs[i][lane] = power.limbs[i];
  for (int i = 0; i < kLimbs; i++) {
    factor.limbs[i] = Words{} + last_factors.limbs[i][0];
    sums.limbs[i][0] = std::exchange(sum.limbs[i], 0);
  }
  for (size_t round = 1; round <= rounds; round++, text += kLanes * kBlockBytes) {
    Words first, second, low, high;
    std::memcpy(&first, text, sizeof first);
    std::memcpy(&second, text + sizeof first, sizeof second);
#pragma GCC unroll 8
    for (size_t lane = 0; lane < kLanes; lane++) {
      const Words& half = 2 * lane < kLanes ? first : second;
      low[lane] = half[2 * lane % kLanes];
      high[lane] = half[2 * lane % kLanes + 1];
    }
    sums.add_block(low, high);
    if (round < rounds) sums.multiply(factor);
  }
  sums.multiply(last_factors);
  for (size_t lane = 0; lane < kLanes; lane++)
    for (int i = 0; i < kLimbs; i++) sum.limbs[i] += sums.limbs[i][lane];
  sum.carry();
}

std::optional<Done> add_blocks(Object& /*poly*/, Array& input, jint offset, jint length, Array& sum_limbs,
                               Array& key_limbs) {
  if (!View<uint8_t>::contains(input, offset, length) || sum_limbs.length != kLimbs ||
      key_limbs.length != kLimbs || length < static_cast<jint>(kBlockBytes))
    return std::nullopt;
  Scalar sum = read_number(sum_limbs);
  const Scalar key = read_number(key_limbs);
  const uint8_t* text = input.data<uint8_t>() + offset;
  const auto work = [&](auto widest) {
    constexpr size_t kLanes = widest.count(sizeof(uint64_t));
    const size_t blocks = length / kBlockBytes, rounds = blocks >= 2 * kLanes ? blocks / kLanes : 0;
    if (rounds != 0) add_in_lanes<kLanes>(sum, key, text, rounds);
    for (size_t block = rounds * kLanes; block < blocks; block++) {
      sum.add_block(word_at(text, 2 * block), word_at(text, 2 * block + 1));
      sum.multiply(key);
    }
  };
  if (!run_in_bulk(length, [&] { with_widest_lanes(work); })) return std::nullopt;
  std::ranges::copy(sum.limbs, sum_limbs.data<uint64_t>());
  return Done();
}

constexpr Binding kTable[] = {
    speeding_up("com/sun/crypto/provider/Poly1305").since(21),
    bind_instance<"processMultipleBlocks", "([BII[J[J)V", add_blocks>(),
};

}  // namespace

extern constexpr Bindings kPolyShortcuts = kTable;

}  // namespace tamp
