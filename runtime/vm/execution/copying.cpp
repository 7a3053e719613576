// A vector access that is aligned to a unit does not split it. String instructions, which the C library uses
// for large blocks, promise that only for units of their own size.
#include "runtime/vm/execution/copying.h"

#include <algorithm>

#include "runtime/base/tuning.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

struct [[gnu::packed, gnu::may_alias]] NarrowVector {
  char bytes __attribute__((vector_size(32)));
};
struct [[gnu::packed, gnu::may_alias]] WideVector {
  char bytes __attribute__((vector_size(64)));
};

// The ends are loaded first and stored last, so the loop can store to aligned addresses, and needs no tail.
template <typename Vector>
[[gnu::always_inline]] inline void move_vectors(char* to, const char* from, size_t bytes) {
  constexpr size_t kStep = sizeof(Vector);
  const auto source = [&](size_t offset) { return reinterpret_cast<const Vector*>(from + offset); };
  const auto target = [&](size_t offset) { return reinterpret_cast<Vector*>(to + offset); };
  const auto first = source(0)->bytes, last = source(bytes - kStep)->bytes;
  const auto address = reinterpret_cast<uintptr_t>(to);
  if (address - reinterpret_cast<uintptr_t>(from) >= bytes) {
#pragma GCC unroll 4
    for (size_t offset = kStep - address % kStep; offset + kStep < bytes; offset += kStep)
      target(offset)->bytes = source(offset)->bytes;
  } else {
#pragma GCC unroll 4
    for (size_t end = bytes - (address + bytes) % kStep; end > kStep; end -= kStep)
      target(end - kStep)->bytes = source(end - kStep)->bytes;
  }
  target(0)->bytes = first;
  target(bytes - kStep)->bytes = last;
}

[[gnu::target("avx2")]] void move_narrow_vectors(char* to, const char* from, size_t bytes) {
  move_vectors<NarrowVector>(to, from, bytes);
}

[[gnu::target("avx512f")]] void move_wide_vectors(char* to, const char* from, size_t bytes) {
  move_vectors<WideVector>(to, from, bytes);
}

// The first processors with AVX-512 slow down when it is used. VBMI came with those that do not.
bool gains_from_wide_vectors(size_t bytes) {
  constexpr size_t kLeastBytes = 128;
  return bytes >= kLeastBytes && __builtin_cpu_supports("avx512vbmi");
}

template <typename Unit>
void fill_units(char* to, uint8_t value, size_t bytes) {
  const auto pattern = static_cast<Unit>(value * (UINT64_MAX / UINT8_MAX));
  auto* units = reinterpret_cast<volatile Unit*>(to);
  for (size_t i = 0; i < bytes / sizeof(Unit); i++) units[i] = pattern;
}

}  // namespace

void copying::move_many(char* to, const char* from, size_t bytes) {
  const uintptr_t odd_bit = (reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) & 1;
  if (odd_bit != 0)
    std::memmove(to, from, bytes);
  else if (gains_from_wide_vectors(bytes))
    move_wide_vectors(to, from, bytes);
  else if (__builtin_cpu_supports("avx2"))
    move_narrow_vectors(to, from, bytes);
  else
    move_vectors<NarrowVector>(to, from, bytes);
}

void fill_atomically(char* to, uint8_t value, size_t bytes) {
  const uintptr_t bits = reinterpret_cast<uintptr_t>(to) | bytes;
  if (bits % 2 != 0) {
    std::memset(to, value, bytes);
  } else if (bytes >= sizeof(__m128i)) {
    const __m128i pattern = _mm_set1_epi8(static_cast<char>(value));
#pragma GCC unroll 4
    for (size_t offset = 0; offset + sizeof pattern < bytes; offset += sizeof pattern)
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to + offset), pattern);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + bytes - sizeof pattern), pattern);
  } else if (bits % sizeof(uint64_t) == 0) {
    fill_units<uint64_t>(to, value, bytes);
  } else if (bits % sizeof(uint32_t) == 0) {
    fill_units<uint32_t>(to, value, bytes);
  } else {
    fill_units<uint16_t>(to, value, bytes);
  }
}

void copy_elements(Thread& thread, Array& source, jint source_start, Array& target, jint target_start,
                   jint length) {
  const auto most = static_cast<jint>(tuning::kBytesBetweenPolls >> source.type().element_shift);
  const bool goes_downwards = &source == &target && target_start > source_start;
  for (jint done = 0; done < length;) {
    if (done != 0) stop_if_asked(thread, CallerHolds::Objects);
    const jint count = std::min(length - done, most);
    const jint offset = goes_downwards ? length - done - count : done;
    copy_elements_at_once(source, source_start + offset, target, target_start + offset, count);
    done += count;
  }
}

}  // namespace tamp
