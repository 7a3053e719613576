// Shortcuts for the middle of a Base64 text (RFC 4648), in which three bytes are four digits. Java deals with
// padding, line ends and errors. The vectors follow Muła and Lemire, "Faster Base64 Encoding and Decoding
// Using AVX2 Instructions" and "Base64 encoding and decoding at almost the speed of a memory copy".
#include <array>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

using Bytes = View<uint8_t>;
using Digits = Vector<int8_t, 32>;

constexpr size_t kUnitBytes = 3, kUnitDigits = 4, kUnitsInVector = 8;
constexpr int kDigitBits = 6;

struct Alphabet {
  constexpr explicit Alphabet(std::string_view all) : digits(all) {
    values.fill(-1);
    for (size_t value = 0; value < all.size(); value++) values[all[value]] = static_cast<int8_t>(value);
  }

  std::string_view digits;
  std::array<int8_t, 256> values = {};
};

constexpr Alphabet kBasic("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
constexpr Alphabet kForUrls("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

// --- With AVX2 ---

// The last vector may overlap the one before it. Each of these two needs at least one vector's worth.
[[gnu::target(TAMP_AVX2)]] void encode_vectors(const uint8_t* in, uint8_t* out, size_t units,
                                               const Alphabet& alphabet) {
  const __m256i spread = _mm256_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10,  //
                                          5, 4, 6, 5, 8, 7, 9, 8, 11, 10, 12, 11, 14, 13, 15, 14);
  // What to add to a value: for a capital, a small letter, each decimal digit, and the last two.
  const auto distance = [&](int value) { return static_cast<char>(alphabet.digits[value] - value); };
  const char decimal = distance(52);
  const __m256i distances = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(distance(0), distance(26), decimal, decimal, decimal, decimal, decimal, decimal, decimal,
                    decimal, decimal, decimal, distance(62), distance(63), 0, 0));
  for (size_t next = 0; next < units; next += kUnitsInVector) {
    const size_t unit = std::min(next, units - kUnitsInVector);
    const uint8_t* from = in + unit * kUnitBytes;
    const __m256i bytes = _mm256_shuffle_epi8(_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(from + 8),
                                                                  reinterpret_cast<const __m128i*>(from)),
                                              spread);
    const __m256i values =
        _mm256_mulhi_epu16(bytes & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(0x04000040)) |
        _mm256_mullo_epi16(bytes & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(0x01000010));
    const __m256i sorts = _mm256_sub_epi8(_mm256_subs_epu8(values, _mm256_set1_epi8(51)),
                                          _mm256_cmpgt_epi8(values, _mm256_set1_epi8(25)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + unit * kUnitDigits),
                        _mm256_add_epi8(values, _mm256_shuffle_epi8(distances, sorts)));
  }
}

// It stops before a vector with anything but digits, and says how many units it has done.
[[gnu::target(TAMP_AVX2)]] size_t decode_vectors(const uint8_t* in, uint8_t* out, size_t units,
                                                 const Alphabet& alphabet) {
  const __m256i gather =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
  const int8_t last_but_one = alphabet.digits[62], last = alphabet.digits[63];
  for (size_t next = 0; next < units; next += kUnitsInVector) {
    const size_t unit = std::min(next, units - kUnitsInVector);
    Digits digits;
    std::memcpy(&digits, in + unit * kUnitDigits, sizeof digits);
    const Digits letter = (digits | ' ') - 'a', is_letter = (letter >= 0) & (letter < 26);
    const Digits is_decimal = (digits >= '0') & (digits <= '9');
    const Digits is_last = digits == last, is_sign = (digits == last_but_one) | is_last;
    if (_mm256_movemask_epi8(reinterpret_cast<__m256i>(is_letter | is_decimal | is_sign)) != -1) return next;
    const Digits values = (is_letter & (letter + ((digits >= 'a') & 26))) |
                          (is_decimal & (digits + (52 - '0'))) | (is_sign & (62 - is_last));
    const __m256i pairs = _mm256_maddubs_epi16(reinterpret_cast<__m256i>(values), _mm256_set1_epi16(0x0140));
    const __m256i halves =
        _mm256_shuffle_epi8(_mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00011000)), gather);
    const __m256i bytes = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    uint8_t* to = out + unit * kUnitBytes;
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(bytes));
    _mm_storel_epi64(reinterpret_cast<__m128i*>(to + sizeof(__m128i)), _mm256_extracti128_si256(bytes, 1));
  }
  return units;
}

// --- The same with AVX-512, which can look up any byte in a table, and can mask the last vector ---

#define TAMP_PERMUTATIONS TAMP_AVX512 ",avx512vbmi"
constexpr size_t kUnitsInWideVector = 16;

constexpr auto indices(auto index_for) {
  std::array<uint8_t, sizeof(__m512i)> all = {};
  for (size_t i = 0; i < all.size(); i++) all[i] = index_for(i);
  return all;
}

[[gnu::target(TAMP_PERMUTATIONS)]] uint64_t first_bits(size_t count) { return _bzhi_u64(UINT64_MAX, count); }

[[gnu::target(TAMP_PERMUTATIONS)]] void encode_wide(const uint8_t* in, uint8_t* out, size_t units,
                                                    const Alphabet& alphabet) {
  static constexpr auto kSpread =
      indices([](size_t i) { return i / kUnitDigits * kUnitBytes + "\1\0\2\1"[i % kUnitDigits]; });
  const __m512i spread = _mm512_loadu_si512(&kSpread), digits = _mm512_loadu_si512(alphabet.digits.data());
  const __m512i shifts = _mm512_set1_epi64(0x3036242a1016040a);
  for (size_t unit = 0; unit < units; unit += kUnitsInWideVector) {
    const size_t count = std::min(units - unit, kUnitsInWideVector);
    const uint64_t mask = first_bits(count * kUnitDigits);
    const __m512i bytes = _mm512_maskz_loadu_epi8(first_bits(count * kUnitBytes), in + unit * kUnitBytes);
    const __m512i values =
        _mm512_maskz_multishift_epi64_epi8(mask, shifts, _mm512_maskz_permutexvar_epi8(mask, spread, bytes));
    _mm512_mask_storeu_epi8(out + unit * kUnitDigits, mask,
                            _mm512_maskz_permutexvar_epi8(mask, values, digits));
  }
}

[[gnu::target(TAMP_PERMUTATIONS)]] size_t decode_wide(const uint8_t* in, uint8_t* out, size_t units,
                                                      const Alphabet& alphabet) {
  static constexpr auto kGather =
      indices([](size_t i) { return i / kUnitBytes * kUnitDigits + 2 - i % kUnitBytes; });
  const __m512i gather = _mm512_loadu_si512(&kGather),
                low_values = _mm512_loadu_si512(alphabet.values.data());
  const __m512i high_values = _mm512_loadu_si512(&alphabet.values[sizeof(__m512i)]);
  for (size_t unit = 0; unit < units; unit += kUnitsInWideVector) {
    const size_t count = std::min(units - unit, kUnitsInWideVector);
    const uint64_t mask = first_bits(count * kUnitDigits), byte_mask = first_bits(count * kUnitBytes);
    const __m512i digits = _mm512_maskz_loadu_epi8(mask, in + unit * kUnitDigits);
    const __m512i values = _mm512_permutex2var_epi8(low_values, digits, high_values);
    if (const uint64_t wrong = _mm512_movepi8_mask(values | digits) & mask; wrong != 0)
      return unit + decode_wide(in + unit * kUnitDigits, out + unit * kUnitBytes,
                                std::countr_zero(wrong) / kUnitDigits, alphabet);
    const __m512i triples = _mm512_madd_epi16(_mm512_maddubs_epi16(values, _mm512_set1_epi16(0x0140)),
                                              _mm512_set1_epi32(0x00011000));
    _mm512_mask_storeu_epi8(out + unit * kUnitBytes, byte_mask,
                            _mm512_maskz_permutexvar_epi8(byte_mask, gather, triples));
  }
  return units;
}

// --- The methods ---

std::optional<Done> encode(Object& /*encoder*/, Array& source, jint begin, jint end, Array& target,
                           jint offset, bool is_for_urls) {
  const auto in = Bytes::between(source, begin, end);
  if (!in || in->size() % kUnitBytes != 0 || &source == &target) return std::nullopt;
  const size_t units = in->size() / kUnitBytes;
  if (!Bytes::contains(target, offset, static_cast<jlong>(units * kUnitDigits))) return std::nullopt;
  const Alphabet& alphabet = is_for_urls ? kForUrls : kBasic;
  uint8_t* out = target.data<uint8_t>() + offset;
  if (units >= kUnitsInVector && has_avx2_and<>()) {
    (has_avx512_and<x86_cpu_AVX512_VBMI>() ? encode_wide : encode_vectors)(in->data(), out, units, alphabet);
    return Done();
  }
  for (const uint8_t* from = in->data(); from != in->data() + in->size(); from += kUnitBytes) {
    const uint32_t bits = from[0] << 16 | from[1] << 8 | from[2];
    for (int digit = kUnitDigits; digit-- > 0;) *out++ = alphabet.digits[bits >> digit * kDigitBits & 0x3f];
  }
  return Done();
}

// Says how many bytes it has written. The caller takes any number of units, so it need never take long.
std::optional<jint> decode(Object& /*decoder*/, Array& source, jint begin, jint end, Array& target,
                           jint offset, bool is_for_urls, bool /*is_mime*/) {
  if (!Bytes::contains(source, begin, jlong{end} - begin) || !Bytes::contains(target, offset, 0) ||
      &source == &target)
    return std::nullopt;
  const size_t units = std::min(std::min<size_t>(end - begin, tuning::kBytesBetweenPolls) / kUnitDigits,
                                (target.length - offset) / kUnitBytes);
  const Alphabet& alphabet = is_for_urls ? kForUrls : kBasic;
  const uint8_t* in = source.data<uint8_t>() + begin;
  uint8_t* out = target.data<uint8_t>() + offset;
  size_t done = 0;
  if (units >= kUnitsInVector && has_avx2_and<>())
    done = (has_avx512_and<x86_cpu_AVX512_VBMI>() ? decode_wide : decode_vectors)(in, out, units, alphabet);
  for (; done < units; done++) {
    const auto value = [&](size_t digit) { return jint{alphabet.values[in[done * kUnitDigits + digit]]}; };
    const jint bits =
        value(0) << 3 * kDigitBits | value(1) << 2 * kDigitBits | value(2) << kDigitBits | value(3);
    if (bits < 0) break;
    for (size_t byte = 0; byte < kUnitBytes; byte++) out[done * kUnitBytes + byte] = bits >> (16 - 8 * byte);
  }
  return static_cast<jint>(done * kUnitBytes);
}

constexpr Binding kTable[] = {
    speeding_up("java/util/Base64$Encoder"),
    bind_instance<"encodeBlock", "([BII[BIZ)V", encode>(),
    speeding_up("java/util/Base64$Decoder"),
    bind_instance<"decodeBlock", "([BII[BIZZ)I", decode>(),
};

}  // namespace

extern constexpr Bindings kBase64Shortcuts = kTable;

}  // namespace tamp
