// Loops over bytes or chars, written once for all widths of vector.
//
//   with_widest_lanes([&](auto widest) {
//     return find_first(widest, text, [&](auto lanes, size_t at) { return lanes.matching(&text[at], x); });
//   });
//
// Only addresses and masks pass between these functions, so those without a target need no vector registers.
#pragma once

#include <immintrin.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/classlib/shortcuts/processor.h"

namespace tamp {

template <typename T, size_t kBytes>
struct VectorOf {
  using Type [[gnu::vector_size(kBytes)]] = T;
};
template <typename T, size_t kBytes>
using Vector = typename VectorOf<T, kBytes>::Type;

// Each width gives masks of the elements at an address: those that differ from their counterparts, those that
// have a value, and those that have any of some bits. A mask has `mask_bits` bits for each element.

struct OneLane {
  static constexpr size_t count(size_t /*size*/) { return 1; }
  static constexpr size_t mask_bits(size_t /*size*/) { return 1; }

  static uint64_t differing(const uint8_t* a, const uint8_t* b) { return *a != *b ? 1 : 0; }
  template <typename T>
  static uint64_t matching(const T* at, T value) {
    return *at == value ? 1 : 0;
  }
  template <typename T>
  static uint64_t having_any(const T* at, T bits) {
    return (*at & bits) != 0 ? 1 : 0;
  }
};

struct Sse2Lanes {
  using Narrower = OneLane;
  static constexpr size_t count(size_t size) { return sizeof(__m128i) / size; }
  static constexpr size_t mask_bits(size_t size) { return size; }

  static uint64_t differing(const uint8_t* a, const uint8_t* b) {
    return mask(load<uint8_t>(a) == load<uint8_t>(b)) ^ UINT16_MAX;
  }
  template <typename T>
  static uint64_t matching(const T* at, T value) {
    return mask(load(at) == value);
  }
  template <typename T>
  static uint64_t having_any(const T* at, T bits) {
    return mask((load(at) & bits) == 0) ^ UINT16_MAX;
  }

 private:
  template <typename T>
  static Vector<T, 16> load(const T* at) {
    return reinterpret_cast<Vector<T, 16>>(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at)));
  }
  static uint64_t mask(auto truths) { return unsigned(_mm_movemask_epi8(reinterpret_cast<__m128i>(truths))); }
};

struct Avx2Lanes {
  using Narrower = Sse2Lanes;
  static constexpr size_t count(size_t size) { return sizeof(__m256i) / size; }
  static constexpr size_t mask_bits(size_t size) { return size; }

  [[gnu::target(TAMP_AVX2)]] static uint64_t differing(const uint8_t* a, const uint8_t* b) {
    return ~unsigned(_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(a), load(b))));
  }
  template <typename T>
  [[gnu::target(TAMP_AVX2)]] static uint64_t matching(const T* at, T value) {
    return unsigned(
        _mm256_movemask_epi8(reinterpret_cast<__m256i>(reinterpret_cast<Vector<T, 32>>(load(at)) == value)));
  }
  template <typename T>
  [[gnu::target(TAMP_AVX2)]] static uint64_t having_any(const T* at, T bits) {
    const auto has_none = (reinterpret_cast<Vector<T, 32>>(load(at)) & bits) == 0;
    return ~unsigned(_mm256_movemask_epi8(reinterpret_cast<__m256i>(has_none)));
  }

 private:
  [[gnu::target(TAMP_AVX2)]] static __m256i load(const void* at) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(at));
  }
};

struct Avx512Lanes {
  using Narrower = Avx2Lanes;
  static constexpr size_t count(size_t size) { return sizeof(__m512i) / size; }
  static constexpr size_t mask_bits(size_t /*size*/) { return 1; }

  [[gnu::target(TAMP_AVX512)]] static uint64_t differing(const uint8_t* a, const uint8_t* b) {
    return _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b));
  }
  template <typename T>
  [[gnu::target(TAMP_AVX512)]] static uint64_t matching(const T* at, T value) {
    if (sizeof(T) == 1) return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(at), _mm512_set1_epi8(char(value)));
    return _mm512_cmpeq_epi16_mask(_mm512_loadu_si512(at), _mm512_set1_epi16(int16_t(value)));
  }
  template <typename T>
  [[gnu::target(TAMP_AVX512)]] static uint64_t having_any(const T* at, T bits) {
    if (sizeof(T) == 1) return _mm512_test_epi8_mask(_mm512_loadu_si512(at), _mm512_set1_epi8(char(bits)));
    return _mm512_test_epi16_mask(_mm512_loadu_si512(at), _mm512_set1_epi16(int16_t(bits)));
  }
};

namespace lanes {

// All that `work` calls is inlined, and so compiled for the target.
template <typename Work>
[[gnu::target(TAMP_AVX512), gnu::flatten]] auto run_with_avx512(Work work) {
  return work(Avx512Lanes());
}
template <typename Work>
[[gnu::target(TAMP_AVX2), gnu::flatten]] auto run_with_avx2(Work work) {
  return work(Avx2Lanes());
}
template <typename Work>
[[gnu::noinline, gnu::flatten]] auto run_with_sse2(Work work) {
  return work(Sse2Lanes());
}

}  // namespace lanes

template <typename Work>
auto with_widest_lanes(Work work) {
  if (has_avx512_and<>()) return lanes::run_with_avx512(work);
  return has_avx2_and<>() ? lanes::run_with_avx2(work) : lanes::run_with_sse2(work);
}

// The first index in `text` for which `hits(lanes, index)` has a bit, or else its size. All but the first and
// the last vector are aligned, and those two overlap their neighbours.
template <typename Lanes, typename T, typename Hits>
size_t find_first(Lanes lanes, std::span<T> text, Hits hits) {
  constexpr size_t kStep = Lanes::count(sizeof(T)), kUnrolled = 4;
  const size_t size = text.size();
  if (size < kStep) {
    if constexpr (kStep > 1) return find_first(typename Lanes::Narrower(), text, hits);
    return size;
  }
  size_t at = 0;
  uint64_t mask = hits(lanes, at);
  if (mask == 0) {
    at = kStep - reinterpret_cast<uintptr_t>(text.data()) / sizeof(T) % kStep;
    for (; at + kUnrolled * kStep <= size; at += kUnrolled * kStep) {
      const auto pair = [&](size_t first) { return hits(lanes, first) | hits(lanes, first + kStep); };
      if ((pair(at) | pair(at + 2 * kStep)) != 0) break;
    }
    while (at + kStep < size && (mask = hits(lanes, at)) == 0) at += kStep;
    if (mask == 0) mask = hits(lanes, at = size - kStep);
  }
  return mask != 0 ? at + std::countr_zero(mask) / Lanes::mask_bits(sizeof(T)) : size;
}

// How many bytes at the start of two blocks are the same.
inline size_t common_prefix(const void* first, const void* second, size_t bytes) {
  const auto *a = static_cast<const uint8_t*>(first), *b = static_cast<const uint8_t*>(second);
  return with_widest_lanes([=](auto widest) {
    return find_first(widest, std::span(a, bytes),
                      [=](auto lanes, size_t at) { return lanes.differing(a + at, b + at); });
  });
}

}  // namespace tamp
