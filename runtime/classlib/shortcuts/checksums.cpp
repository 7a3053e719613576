// Shortcuts for CRC32, CRC32C and Adler32. The JDK's zlib has no vectors for them.
#include <array>
#include <cstring>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/blocks.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

using Message = std::span<const uint8_t>;

uint64_t word_at(Message bytes, size_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

// --- CRC32 and CRC32C differ only in their polynomial. The lowest bit of a word is its highest power of x
// ---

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
    if (bytes.size() < 2 * kBlockBytes || !OneBlock::is_available()) return add_by_tables(crc, bytes);
    return with_widest_blocks(bytes.size(), 2 * kVectors * sizeof(FourBlocks::Bits),
                              [=](auto widest) { return fold_all(widest, crc, bytes); });
  }

 private:
  static constexpr size_t kVectors = 4;

  // `kTables[n][byte]` is the remainder of that byte with n more behind it.
  static constexpr auto kTables = [] {
    std::array<std::array<uint32_t, 256>, sizeof(uint64_t)> tables = {};
    for (uint32_t byte = 0; byte < tables[0].size(); byte++) {
      uint32_t remainder = byte;
      for (auto& table : tables) table[byte] = remainder = times_x(remainder, 8);
    }
    return tables;
  }();

  static uint32_t add_word(uint32_t crc, uint64_t word) {
    word ^= std::exchange(crc, 0);
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof word; i++) crc ^= kTables[sizeof word - 1 - i][word >> 8 * i & 0xff];
    return crc;
  }

  static uint32_t add_by_tables(uint32_t crc, Message bytes) {
    for (; bytes.size() >= sizeof(uint64_t); bytes = bytes.subspan(sizeof(uint64_t)))
      crc = add_word(crc, word_at(bytes, 0));
    for (const uint8_t byte : bytes) crc = add_byte(crc, byte);
    return crc;
  }

  // Adds to each block of `next` 16 bytes that leave the same remainder as that block of `earlier` would if
  // `kDistance` zeros followed it.
  template <typename Width, size_t kDistance>
  static void fold(const typename Width::Bits& earlier, typename Width::Bits& next) {
    constexpr __m128i kFactors = {times_x(kOne, 8 * kDistance + 31), times_x(kOne, 8 * kDistance - 33)};
    typename Width::Bits factors;
    Width::repeat(factors, kFactors);
    Width::template add_product<kLowByLow>(next, earlier, factors);
    Width::template add_product<kHighByHigh>(next, earlier, factors);
  }

  static __m128i fold_blocks(__m128i sum, Message bytes) {
    for (size_t at = 0; at < bytes.size(); at += kBlockBytes) {
      __m128i next;
      OneBlock::load(next, &bytes[at]);
      fold<OneBlock, kBlockBytes>(sum, next);
      sum = next;
    }
    return sum;
  }

  // Several vectors at a time hide the latency of a product. It leaves in `bytes` what fills no batch.
  template <typename Width>
  static __m128i fold_batches(__m128i sum, Message& bytes) {
    typename Width::Bits sums[kVectors] = {}, next;
    __m128i blocks[kVectors * Width::kCount] = {};
    blocks[Width::kCount - 1] = sum;
    Width::load(sums[kVectors - 1], blocks);
    for (; bytes.size() >= sizeof sums; bytes = bytes.subspan(sizeof sums)) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kVectors; i++) {
        Width::load(next, &bytes[i * sizeof next]);
        fold<Width, sizeof sums>(sums[i], next);
        sums[i] = next;
      }
    }
#pragma GCC unroll 4
    for (size_t i = 1; i < kVectors; i++) fold<Width, sizeof next>(sums[i - 1], sums[i]);
    Width::store(blocks, sums[kVectors - 1]);
    return fold_blocks(blocks[0], {reinterpret_cast<const uint8_t*>(blocks + 1), sizeof next - kBlockBytes});
  }

  // Zeros in front of a message change nothing, so with some of those it is whole blocks. The earlier CRC is
  // added to its first four bytes, which may lie in two blocks.
  [[gnu::target(TAMP_ONE_BLOCK)]] static __m128i fold_start(uint32_t crc, Message& bytes) {
    const size_t odd = bytes.size() % kBlockBytes;
    const __m128i places = _mm_add_epi8(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                                        _mm_set1_epi8(static_cast<char>(odd - kBlockBytes)));
    __m128i first, second;
    OneBlock::load(first, bytes.data());
    OneBlock::load(second, &bytes[odd]);
    second ^= __m128i{odd < sizeof crc ? crc >> 8 * odd : 0};
    fold<OneBlock, kBlockBytes>(_mm_shuffle_epi8(first ^ __m128i{crc}, places), second);
    bytes = bytes.subspan(odd + kBlockBytes);
    return second;
  }

  // Each step folds the first bytes over the next four, until one word is left.
  static uint32_t remainder_of(__m128i block) {
    constexpr __m128i kFactor = {times_x(kOne, 8 * sizeof(uint32_t) + 31)};
    __m128i twelve_bytes = _mm_slli_si128(_mm_srli_si128(block, 8), 4);
    OneBlock::add_product<kLowByLow>(twelve_bytes, block, kFactor);
    __m128i eight_bytes = _mm_srli_si128(twelve_bytes, 4);
    OneBlock::add_product<kLowByLow>(eight_bytes, twelve_bytes & __m128i{UINT32_MAX}, kFactor);
    return add_word(0, eight_bytes[0]);
  }

  template <typename Width>
  static uint32_t fold_all(Width /*width*/, uint32_t crc, Message bytes) {
    __m128i sum = fold_start(crc, bytes);
    if (bytes.size() >= 2 * kVectors * kBlockBytes) sum = fold_batches<Width>(sum, bytes);
    return remainder_of(fold_blocks(sum, bytes));
  }
};

using Crc32 = Crc<0xedb88320>;
using Crc32C = Crc<0x82f63b78>;

// The processor has an instruction for CRC32C, which is quicker than folding up to this length.
constexpr size_t kMostBytesByInstruction = 192;

[[gnu::target("sse4.2")]] uint32_t add_by_instruction(uint32_t crc, Message bytes) {
  size_t at = 0;
  for (; at + sizeof(uint64_t) <= bytes.size(); at += sizeof(uint64_t))
    crc = _mm_crc32_u64(crc, word_at(bytes, at));
  const auto next = [&]<typename T>(T piece) {
    std::memcpy(&piece, &bytes[std::exchange(at, at + sizeof piece)], sizeof piece);
    return piece;
  };
  if ((bytes.size() & sizeof(uint32_t)) != 0) crc = _mm_crc32_u32(crc, next(uint32_t()));
  if ((bytes.size() & sizeof(uint16_t)) != 0) crc = _mm_crc32_u16(crc, next(uint16_t()));
  return at < bytes.size() ? _mm_crc32_u8(crc, bytes[at]) : crc;
}

// --- Adler32 (RFC 1950): a sum of the bytes, and a sum of those sums ---

struct Adler {
  static constexpr uint32_t kModulus = 65521;
  static constexpr size_t kBytesBeforeOverflow = 5536;  // a multiple of a vector

  static uint32_t add(uint32_t checksum, Message bytes) {
    Adler adler = {checksum & UINT16_MAX, checksum >> 16};
    for (size_t at = 0; at < bytes.size(); at += kBytesBeforeOverflow) {
      const Message piece = bytes.subspan(at, std::min(bytes.size() - at, kBytesBeforeOverflow));
      if (piece.size() >= sizeof(__m256i) && has_avx2_and<>()) {
        adler.add_vectors(piece);
      } else {
        for (const uint8_t byte : piece) adler.sum_of_sums += adler.sum += byte;
      }
      adler = {adler.sum % kModulus, adler.sum_of_sums % kModulus};
    }
    return adler.sum_of_sums << 16 | adler.sum;
  }

  // A byte counts once for each place from its own to the end. The last vector may overlap the one before it.
  [[gnu::target(TAMP_AVX2)]] void add_vectors(Message bytes) {
    using Sums = Vector<uint32_t, sizeof(__m256i)>;
    constexpr uint32_t kStep = sizeof(__m256i);
    const __m256i weights =
        _mm256_setr_epi8(32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17,  //
                         16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
    Sums sums = {}, earlier_sums = {}, weighted = {};
    const auto add = [&](size_t at, __m256i wanted) __attribute__((target(TAMP_AVX2))) {
      const __m256i vector = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&bytes[at])) & wanted;
      sums += reinterpret_cast<Sums>(_mm256_sad_epu8(vector, __m256i{}));
      weighted += reinterpret_cast<Sums>(
          _mm256_madd_epi16(_mm256_maddubs_epi16(vector, weights), _mm256_set1_epi16(1)));
    };
    const auto size = static_cast<uint32_t>(bytes.size()), rest = size % kStep;
    for (size_t at = 0; at + kStep <= size; at += kStep) {
      earlier_sums += sums;
      add(at, ~__m256i{});
    }
    weighted += earlier_sums * kStep + sums * rest;
    add(size - kStep, _mm256_cmpgt_epi8(_mm256_set1_epi8(static_cast<char>(rest + 1)), weights));

    const __m256i fours =
        _mm256_hadd_epi32(reinterpret_cast<__m256i>(sums), reinterpret_cast<__m256i>(weighted));
    const auto totals = reinterpret_cast<Sums>(_mm256_hadd_epi32(fours, fours));
    sum_of_sums += sum * size + totals[1] + totals[5];
    sum += totals[0] + totals[4];
  }

  uint32_t sum, sum_of_sums;
};

// --- The methods ---

// CRC32 keeps its value inverted, and CRC32C does not.
uint32_t add_to_crc32(uint32_t crc, Message bytes) { return ~Crc32::add(~crc, bytes); }

uint32_t add_to_crc32c(uint32_t crc, Message bytes) {
  const bool is_short = bytes.size() <= kMostBytesByInstruction && processor_has<x86_cpu_SSE4_2>();
  return is_short ? add_by_instruction(crc, bytes) : Crc32C::add(crc, bytes);
}

template <auto kAdd>
jint of_byte(jint checksum, jint value) {
  const auto byte = static_cast<uint8_t>(value);
  return static_cast<jint>(kAdd(checksum, {&byte, 1}));
}

template <auto kAdd>
[[gnu::always_inline]] inline std::optional<jint> of_array(jint checksum, Array& array, jint offset,
                                                           jint length) {
  const auto bytes = View<const uint8_t>::slice(array, offset, length);
  if (!bytes) return std::nullopt;
  return static_cast<jint>(kAdd(checksum, *bytes));
}

template <auto kAdd>
[[gnu::always_inline]] inline std::optional<jint> of_memory(jint checksum, jlong address, jint offset,
                                                            jint length) {
  if (length < 0 || is_too_long_for_java(length)) return std::nullopt;
  return static_cast<jint>(
      kAdd(checksum, Message(reinterpret_cast<const uint8_t*>(address + offset), length)));
}

std::optional<jint> crc32c_of_array(jint crc, Array& array, jint begin, jint end) {
  return begin >= 0 && begin <= end ? of_array<add_to_crc32c>(crc, array, begin, end - begin) : std::nullopt;
}
std::optional<jint> crc32c_of_memory(jint crc, jlong address, jint begin, jint end) {
  return begin >= 0 && begin <= end ? of_memory<add_to_crc32c>(crc, address, begin, end - begin)
                                    : std::nullopt;
}

constexpr Binding kTable[] = {
    speeding_up("java/util/zip/CRC32"),
    bind_static<"update", "(II)I", of_byte<add_to_crc32>>(),
    bind_static<"updateBytes0", "(I[BII)I", of_array<add_to_crc32>>(),
    bind_static<"updateByteBuffer0", "(IJII)I", of_memory<add_to_crc32>>(),

    speeding_up("java/util/zip/CRC32C"),
    bind_static<"updateBytes", "(I[BII)I", crc32c_of_array>(),
    bind_static<"updateDirectByteBuffer", "(IJII)I", crc32c_of_memory>(),

    speeding_up("java/util/zip/Adler32"),
    bind_static<"update", "(II)I", of_byte<Adler::add>>(),
    bind_static<"updateBytes", "(I[BII)I", of_array<Adler::add>>(),
    bind_static<"updateByteBuffer", "(IJII)I", of_memory<Adler::add>>(),
};

}  // namespace

extern constexpr Bindings kChecksumShortcuts = kTable;

}  // namespace tamp
