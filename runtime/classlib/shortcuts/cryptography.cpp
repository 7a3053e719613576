// Shortcuts that give one block of SHA-1, SHA-256 or AES, or a run of GHASH, to the processor's instructions
// for it. Without those they decline. Java keeps all of these words big-endian.
#include <immintrin.h>

#include <utility>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/shortcuts/processor.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

using Input = View<const uint8_t>;

constexpr jint kVectorBytes = sizeof(__m128i), kDigestBlockBytes = 64;
constexpr int kReverseInts = 0x1b, kSwapHalves = 0x4e;  // for _mm_shuffle_epi32

[[gnu::target("ssse3")]] __m128i reverse_each_int(__m128i vector) {
  return _mm_shuffle_epi8(vector, _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}
[[gnu::target("ssse3")]] __m128i reverse_bytes(__m128i vector) {
  return _mm_shuffle_epi32(reverse_each_int(vector), kReverseInts);
}

// --- SHA-1 (FIPS 180-4, 6.1.2), four rounds at a time ---

constexpr KnownClass kSha1 = {"sun/security/provider/SHA"};
constexpr KnownField<Array*> kSha1State = {kSha1, "state"};

struct Sha1Rounds {
  __m128i abcd, earlier_abcd, e;
  __m128i words[4];

  template <int kGroup>
  [[gnu::target("sha,ssse3"), gnu::always_inline]] void run_from() {
    const auto word = [&](int ahead) -> __m128i& { return words[(kGroup + ahead) % 4]; };
    if (kGroup >= 4) word(0) = _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(word(0), word(1)) ^ word(2), word(3));
    const __m128i input =
        kGroup == 0 ? _mm_add_epi32(e, word(0)) : _mm_sha1nexte_epu32(earlier_abcd, word(0));
    earlier_abcd = abcd;
    abcd = _mm_sha1rnds4_epu32(abcd, input, kGroup / 5);
    if constexpr (kGroup < 19) run_from<kGroup + 1>();
  }
};

[[gnu::target("sha,ssse3")]] void sha1_block(jint* state, const uint8_t* block) {
  const __m128i abcd = _mm_shuffle_epi32(load_vector(state), kReverseInts);
  Sha1Rounds rounds = {.abcd = abcd, .e = _mm_set_epi32(state[4], 0, 0, 0)};
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; i++) rounds.words[i] = reverse_bytes(load_vector(block + i * kVectorBytes));
  rounds.run_from<0>();
  store_vector(state, _mm_shuffle_epi32(_mm_add_epi32(rounds.abcd, abcd), kReverseInts));
  state[4] =
      _mm_cvtsi128_si32(_mm_shuffle_epi32(_mm_sha1nexte_epu32(rounds.earlier_abcd, rounds.e), kReverseInts));
}

std::optional<Done> compress_sha1(Object& digest, Array& bytes, jint offset) {
  const auto block = Input::slice(bytes, offset, kDigestBlockBytes);
  if (!block || !processor_has<x86_cpu_SHA, x86_cpu_SSSE3>()) return std::nullopt;
  sha1_block(kSha1State(digest)->data<jint>(), block->data());
  return Done();
}

// --- SHA-256 and SHA-224 (FIPS 180-4, 6.2.2), likewise ---

constexpr KnownClass kSha256 = {"sun/security/provider/SHA2"};
constexpr KnownField<Array*> kSha256State = {kSha256, "state"};

// The instructions want the eight words of the state as A B E F and C D G H, from the top down.
[[gnu::target("sha,ssse3")]] void sha256_block(jint* state, const uint8_t* block, const jint* constants) {
  const __m128i abcd = _mm_shuffle_epi32(load_vector(state), kReverseInts);
  const __m128i efgh = _mm_shuffle_epi32(load_vector(state + 4), kReverseInts);
  __m128i abef = _mm_unpackhi_epi64(efgh, abcd), cdgh = _mm_unpacklo_epi64(efgh, abcd);
  __m128i words[4];
#pragma GCC unroll 16
  for (size_t group = 0; group < 16; group++) {
    const auto word = [&](size_t ahead) -> __m128i& { return words[(group + ahead) % 4]; };
    if (group < 4) {
      word(0) = reverse_each_int(load_vector(block + group * kVectorBytes));
    } else {
      const __m128i seven_back = _mm_alignr_epi8(word(3), word(2), sizeof(jint));
      word(0) =
          _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(word(0), word(1)), seven_back), word(3));
    }
    const __m128i input = _mm_add_epi32(word(0), load_vector(constants + 4 * group));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(input, kSwapHalves));
  }
  store_vector(state, _mm_shuffle_epi32(_mm_add_epi32(abcd, _mm_unpackhi_epi64(cdgh, abef)), kReverseInts));
  store_vector(state + 4,
               _mm_shuffle_epi32(_mm_add_epi32(efgh, _mm_unpacklo_epi64(cdgh, abef)), kReverseInts));
}

std::optional<Done> compress_sha256(Object& digest, Array& bytes, jint offset) {
  const auto block = Input::slice(bytes, offset, kDigestBlockBytes);
  if (!block || !processor_has<x86_cpu_SHA, x86_cpu_SSSE3>()) return std::nullopt;
  static const HeapRef<Array> constants =
      static_field<Array*>(*kSha256.among_superclasses_of(digest.type()), "ROUND_CONSTS");
  sha256_block(kSha256State(digest)->data<jint>(), block->data(), constants->data<jint>());
  return Done();
}

// --- AES (FIPS 197) ---

constexpr KnownClass kAes = {"com/sun/crypto/provider/AESCrypt"};
constexpr KnownField<Array*> kRoundKeys = {kAes, "K"};

// For decrypting, Java has the keys of the equivalent inverse cipher, with the last one in front.
template <bool kDecrypts>
[[gnu::target("aes,ssse3")]] void aes_block(std::span<const jint> keys, const uint8_t* in, uint8_t* out) {
  const jint* const end = keys.data() + keys.size() - (kDecrypts ? 0 : 4);
  const jint* key = keys.data() + (kDecrypts ? 4 : 0);
  __m128i block = load_vector(in) ^ reverse_each_int(load_vector(key));
  for (key += 4; key < end; key += 4) {
    const __m128i round_key = reverse_each_int(load_vector(key));
    block = kDecrypts ? _mm_aesdec_si128(block, round_key) : _mm_aesenc_si128(block, round_key);
  }
  const __m128i last_key = reverse_each_int(load_vector(kDecrypts ? keys.data() : end));
  store_vector(out,
               kDecrypts ? _mm_aesdeclast_si128(block, last_key) : _mm_aesenclast_si128(block, last_key));
}

template <bool kDecrypts>
std::optional<Done> run_aes(Object& cipher, Array& input, jint input_offset, Array& output,
                            jint output_offset) {
  const auto in = Input::slice(input, input_offset, kVectorBytes);
  const auto out = View<uint8_t>::slice(output, output_offset, kVectorBytes);
  Array* keys = kRoundKeys(cipher);
  if (!in || !out || !keys || !processor_has<x86_cpu_AES, x86_cpu_SSSE3>()) return std::nullopt;
  aes_block<kDecrypts>(keys->elements<jint>(), in->data(), out->data());
  return Done();
}

// --- GHASH (NIST SP 800-38D, 6.3). The highest bit of a number is its lowest power of x ---

using Element = unsigned __int128;

Element from_longs(const jlong* pair) {
  return Element{static_cast<uint64_t>(pair[0])} << 64 | static_cast<uint64_t>(pair[1]);
}

// Modulo x^128 + x^7 + x^2 + x + 1.
[[gnu::target("pclmul")]] Element multiply(Element a, Element b) {
  const auto x = __builtin_bit_cast(__m128i, a), y = __builtin_bit_cast(__m128i, b);
  const auto middle =
      __builtin_bit_cast(Element, _mm_clmulepi64_si128(x, y, 0x01) ^ _mm_clmulepi64_si128(x, y, 0x10));
  Element low_powers = __builtin_bit_cast(Element, _mm_clmulepi64_si128(x, y, 0x11)) ^ middle >> 64;
  Element high_powers = __builtin_bit_cast(Element, _mm_clmulepi64_si128(x, y, 0x00)) ^ middle << 64;
  low_powers = low_powers << 1 | high_powers >> 127;  // the product has 255 bits
  high_powers <<= 1;
  high_powers ^=
      high_powers << 127 ^ high_powers << 126 ^ high_powers << 121;  // what the next line shifts out
  return low_powers ^ high_powers ^ high_powers >> 1 ^ high_powers >> 2 ^ high_powers >> 7;
}

[[gnu::target("pclmul,ssse3")]] void ghash_blocks(std::span<const uint8_t> bytes, jlong* state,
                                                  const jlong* key) {
  Element hash = from_longs(state);
  for (size_t at = 0; at < bytes.size(); at += kVectorBytes)
    hash =
        multiply(hash ^ __builtin_bit_cast(Element, reverse_bytes(load_vector(&bytes[at]))), from_longs(key));
  state[0] = static_cast<jlong>(hash >> 64);
  state[1] = static_cast<jlong>(hash);
}

std::optional<Done> ghash(Array& data, jint offset, jint blocks, Array& state, Array& key) {
  const auto bytes = Input::slice(data, offset, jlong{blocks} * kVectorBytes);
  if (!bytes || state.length < 2 || key.length < 2 || !processor_has<x86_cpu_PCLMULQDQ, x86_cpu_SSSE3>())
    return std::nullopt;
  ghash_blocks(*bytes, state.data<jlong>(), key.data<jlong>());
  return Done();
}

constexpr Binding kTable[] = {
    speeding_up(kSha1.name),
    bind_instance<"implCompress0", "([BI)V", compress_sha1>(),
    speeding_up(kSha256.name),
    bind_instance<"implCompress0", "([BI)V", compress_sha256>(),
    speeding_up(kAes.name),
    bind_instance<"implEncryptBlock", "([BI[BI)V", run_aes<false>>(),
    bind_instance<"implDecryptBlock", "([BI[BI)V", run_aes<true>>(),
    speeding_up("com/sun/crypto/provider/GHASH"),
    bind_static<"processBlocks", "([BII[J[J)V", ghash>(),
};

}  // namespace

extern constexpr Bindings kCryptographyShortcuts = kTable;

}  // namespace tamp
