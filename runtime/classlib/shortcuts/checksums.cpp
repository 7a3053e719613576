// Shortcuts for CRC32 and CRC32C, which differ only in their polynomial. As in both, the lowest bit of a
// word is its highest power of x.
#include <immintrin.h>

#include <array>
#include <cstring>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/processor.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

using Message = std::span<const uint8_t>;

uint64_t word_at(Message bytes, size_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

template <uint32_t kPolynomial>
class Crc {
 public:
  static constexpr uint32_t kOne = 1U << 31;

  // value * x^power, modulo the polynomial.
  static constexpr uint32_t times_x(uint32_t value, size_t power) {
    for (; power > 0; power--) value = value >> 1 ^ (value & 1) * kPolynomial;
    return value;
  }

  static uint32_t add_byte(uint32_t crc, uint8_t byte) { return crc >> 8 ^ kTables[0][(crc ^ byte) & 0xff]; }

  static uint32_t add(uint32_t crc, Message bytes) {
    const size_t folded = processor_has<x86_cpu_PCLMULQDQ>() ? bytes.size() - bytes.size() % kStride : 0;
    if (folded != 0) crc = add_by_folding(crc, bytes.first(folded));
    return add_by_tables(crc, bytes.subspan(folded));
  }

 private:
  static constexpr size_t kLanes = 4, kStride = kLanes * sizeof(__m128i);

  // `kTables[n][byte]` is the remainder of that byte with n more behind it.
  static constexpr auto kTables = [] {
    std::array<std::array<uint32_t, 256>, sizeof(uint64_t)> tables = {};
    for (uint32_t byte = 0; byte < tables[0].size(); byte++) {
      uint32_t remainder = byte;
      for (auto& table : tables) table[byte] = remainder = times_x(remainder, 8);
    }
    return tables;
  }();

  static uint32_t add_by_tables(uint32_t crc, Message bytes) {
    for (; bytes.size() >= sizeof(uint64_t); bytes = bytes.subspan(sizeof(uint64_t))) {
      const uint64_t word = word_at(bytes, 0) ^ std::exchange(crc, 0);
#pragma GCC unroll 8
      for (size_t i = 0; i < sizeof word; i++) crc ^= kTables[sizeof word - 1 - i][word >> 8 * i & 0xff];
    }
    for (const uint8_t byte : bytes) crc = add_byte(crc, byte);
    return crc;
  }

  // Gives 16 bytes that leave the same remainder as `lane` would if `kDistance` zeros followed it, plus
  // `next`.
  template <size_t kDistance>
  [[gnu::target("pclmul")]] static __m128i fold(__m128i lane, __m128i next) {
    constexpr int64_t kForFirstHalf = times_x(kOne, 8 * kDistance + 31);
    constexpr int64_t kForSecondHalf = times_x(kOne, 8 * kDistance - 33);
    const __m128i factors = _mm_set_epi64x(kForSecondHalf, kForFirstHalf);
    return _mm_clmulepi64_si128(lane, factors, 0x00) ^ _mm_clmulepi64_si128(lane, factors, 0x11) ^ next;
  }

  [[gnu::target("pclmul")]] static uint32_t add_by_folding(uint32_t crc, Message bytes) {
    __m128i lanes[kLanes];
    std::memcpy(lanes, bytes.data(), kStride);
    lanes[0] ^= _mm_cvtsi32_si128(static_cast<int>(crc));
    for (size_t at = kStride; at < bytes.size(); at += kStride) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kLanes; i++)
        lanes[i] = fold<kStride>(lanes[i], load_vector(&bytes[at + i * sizeof lanes[i]]));
    }
    __m128i last = lanes[0];
#pragma GCC unroll 4
    for (size_t i = 1; i < kLanes; i++) last = fold<sizeof last>(last, lanes[i]);
    return add_by_tables(0, {reinterpret_cast<const uint8_t*>(&last), sizeof last});
  }
};

using Crc32 = Crc<0xedb88320>;
using Crc32C = Crc<0x82f63b78>;

// The processor has an instruction for CRC32C, which keeps up its pace only on three streams at once.
constexpr size_t kStreams = 3, kStreamBytes = 512;

[[gnu::target("pclmul,sse4.2")]] uint32_t add_streams(uint32_t crc, Message bytes) {
  uint64_t streams[kStreams] = {crc};
  for (size_t at = 0; at < kStreamBytes; at += sizeof(uint64_t)) {
#pragma GCC unroll 3
    for (size_t i = 0; i < kStreams; i++)
      streams[i] = _mm_crc32_u64(streams[i], word_at(bytes, i * kStreamBytes + at));
  }
  constexpr __m128i kPastOneStream = {Crc32C::times_x(Crc32C::kOne, 8 * kStreamBytes - 33)};
  for (size_t i = 1; i < kStreams; i++) {
    const __m128i earlier = _mm_cvtsi32_si128(static_cast<int>(streams[i - 1]));
    streams[i] ^= _mm_crc32_u64(0, _mm_cvtsi128_si64(_mm_clmulepi64_si128(earlier, kPastOneStream, 0)));
  }
  return streams[kStreams - 1];
}

std::optional<Message> outside_heap(jlong address, jint offset, jlong length) {
  if (length < 0 || is_too_long_for_java(length)) return std::nullopt;
  return Message(reinterpret_cast<const uint8_t*>(address + offset), length);
}

// CRC32 keeps its value inverted, and CRC32C does not.

jint crc32_of_byte(jint crc, jint byte) { return static_cast<jint>(~Crc32::add_byte(~crc, byte)); }

std::optional<jint> add_to_crc32(jint crc, const std::optional<Message>& bytes) {
  return bytes ? std::optional<jint>(~Crc32::add(~crc, *bytes)) : std::nullopt;
}
std::optional<jint> crc32_of_array(jint crc, Array& array, jint offset, jint length) {
  return add_to_crc32(crc, View<const uint8_t>::slice(array, offset, length));
}
std::optional<jint> crc32_of_memory(jint crc, jlong address, jint offset, jint length) {
  return add_to_crc32(crc, outside_heap(address, offset, length));
}

std::optional<jint> add_to_crc32c(uint32_t crc, const std::optional<Message>& bytes) {
  if (!bytes) return std::nullopt;
  Message rest = *bytes;
  while (rest.size() >= kStreams * kStreamBytes && processor_has<x86_cpu_PCLMULQDQ, x86_cpu_SSE4_2>()) {
    crc = add_streams(crc, rest);
    rest = rest.subspan(kStreams * kStreamBytes);
  }
  return Crc32C::add(crc, rest);
}
std::optional<jint> crc32c_of_array(jint crc, Array& array, jint begin, jint end) {
  return add_to_crc32c(crc, View<const uint8_t>::between(array, begin, end));
}
std::optional<jint> crc32c_of_memory(jint crc, jlong address, jint begin, jint end) {
  return add_to_crc32c(crc, outside_heap(address, begin, jlong{end} - begin));
}

constexpr Binding kTable[] = {
    speeding_up("java/util/zip/CRC32"),
    bind_static<"update", "(II)I", crc32_of_byte>(),
    bind_static<"updateBytes0", "(I[BII)I", crc32_of_array>(),
    bind_static<"updateByteBuffer0", "(IJII)I", crc32_of_memory>(),

    speeding_up("java/util/zip/CRC32C"),
    bind_static<"updateBytes", "(I[BII)I", crc32c_of_array>(),
    bind_static<"updateDirectByteBuffer", "(IJII)I", crc32c_of_memory>(),
};

}  // namespace

extern constexpr Bindings kChecksumShortcuts = kTable;

}  // namespace tamp
