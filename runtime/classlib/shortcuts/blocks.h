// The instructions for AES and for multiplying polynomials, on vectors of one or of four blocks of 16 bytes.
// They take vectors by reference, so that a loop can be written once, in a template that has no target.
#pragma once

#include <immintrin.h>

#include <cstddef>

#include "runtime/classlib/shortcuts/processor.h"

#define TAMP_ONE_BLOCK "aes,pclmul,sse4.2"
#define TAMP_FOUR_BLOCKS TAMP_ONE_BLOCK "," TAMP_AVX512 ",vaes,vpclmulqdq"

namespace tamp {

inline constexpr size_t kBlockBytes = sizeof(__m128i);

// Which half of each of two blocks to multiply.
enum Halves : uint8_t { kLowByLow = 0x00, kHighByLow = 0x01, kLowByHigh = 0x10, kHighByHigh = 0x11 };

struct OneBlock {
  using Bits = __m128i;
  static constexpr size_t kCount = 1;

  static bool is_available() { return processor_has<x86_cpu_AES, x86_cpu_PCLMULQDQ, x86_cpu_SSE4_2>(); }
  // All that `work` calls is inlined, and so compiled for the target.
  [[gnu::target(TAMP_ONE_BLOCK), gnu::flatten]] static auto run(auto work) { return work(OneBlock()); }

  static void load(Bits& bits, const void* from) { bits = _mm_loadu_si128(static_cast<const Bits*>(from)); }
  static void store(void* to, const Bits& bits) { _mm_storeu_si128(static_cast<Bits*>(to), bits); }
  static void repeat(Bits& bits, __m128i block) { bits = block; }
  static __m128i xor_of_blocks(const Bits& bits) { return bits; }
  [[gnu::target(TAMP_ONE_BLOCK)]] static void reverse_each(Bits& bits) {
    bits = _mm_shuffle_epi8(bits, kReversal);
  }
  template <Halves kHalves>
  [[gnu::target(TAMP_ONE_BLOCK)]] static void add_product(Bits& sum, const Bits& a, const Bits& b) {
    sum ^= _mm_clmulepi64_si128(a, b, kHalves);
  }
  template <bool kDecrypts, bool kIsLast>
  [[gnu::target(TAMP_ONE_BLOCK)]] static void aes_round(Bits& bits, const Bits& key) {
    if (kDecrypts)
      bits = kIsLast ? _mm_aesdeclast_si128(bits, key) : _mm_aesdec_si128(bits, key);
    else
      bits = kIsLast ? _mm_aesenclast_si128(bits, key) : _mm_aesenc_si128(bits, key);
  }

  static constexpr __m128i kReversal = {0x08090a0b0c0d0e0f, 0x0001020304050607};
};

struct FourBlocks {
  using Bits = __m512i;
  static constexpr size_t kCount = 4;

  static bool is_available() { return has_avx512_and<x86_cpu_VAES, x86_cpu_VPCLMULQDQ>(); }
  [[gnu::target(TAMP_FOUR_BLOCKS), gnu::flatten]] static auto run(auto work) { return work(FourBlocks()); }

  [[gnu::target(TAMP_FOUR_BLOCKS)]] static void load(Bits& bits, const void* from) {
    bits = _mm512_loadu_si512(from);
  }
  [[gnu::target(TAMP_FOUR_BLOCKS)]] static void store(void* to, const Bits& bits) {
    _mm512_storeu_si512(to, bits);
  }
  // GCC 12 warns wrongly inside the form without a mask.
  [[gnu::target(TAMP_FOUR_BLOCKS)]] static void repeat(Bits& bits, __m128i block) {
    bits = _mm512_maskz_broadcast_i32x4(UINT16_MAX, block);
  }
  [[gnu::target(TAMP_FOUR_BLOCKS)]] static __m128i xor_of_blocks(const Bits& bits) {
    return __builtin_shufflevector(bits, bits, 0, 1) ^ __builtin_shufflevector(bits, bits, 2, 3) ^
           __builtin_shufflevector(bits, bits, 4, 5) ^ __builtin_shufflevector(bits, bits, 6, 7);
  }
  [[gnu::target(TAMP_FOUR_BLOCKS)]] static void reverse_each(Bits& bits) {
    Bits reversal;
    repeat(reversal, OneBlock::kReversal);
    bits = _mm512_shuffle_epi8(bits, reversal);
  }
  template <Halves kHalves>
  [[gnu::target(TAMP_FOUR_BLOCKS)]] static void add_product(Bits& sum, const Bits& a, const Bits& b) {
    sum ^= _mm512_clmulepi64_epi128(a, b, kHalves);
  }
  template <bool kDecrypts, bool kIsLast>
  [[gnu::target(TAMP_FOUR_BLOCKS)]] static void aes_round(Bits& bits, const Bits& key) {
    if (kDecrypts)
      bits = kIsLast ? _mm512_aesdeclast_epi128(bits, key) : _mm512_aesdec_epi128(bits, key);
    else
      bits = kIsLast ? _mm512_aesenclast_epi128(bits, key) : _mm512_aesenc_epi128(bits, key);
  }
};

// OneBlock must be available. Work on fewer bytes than `least_for_wide` gains nothing from wide vectors.
template <typename Work>
auto with_widest_blocks(size_t bytes, size_t least_for_wide, Work work) {
  return bytes >= least_for_wide && FourBlocks::is_available() ? FourBlocks::run(work) : OneBlock::run(work);
}

}  // namespace tamp
