// Shortcuts that give AES in its usual modes, and GHASH, to the processor's instructions for them. Without
// those they decline. OpenSSL does not serve here: it cannot take Java's round keys, and version 3.0 has no
// wide vectors.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/shortcuts/blocks.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

using Bytes = View<uint8_t>;

__m128i block_at(const void* address) { return _mm_loadu_si128(static_cast<const __m128i*>(address)); }

// --- The cipher (FIPS 197) ---

constexpr KnownClass kAes = {"com/sun/crypto/provider/AESCrypt"};
constexpr KnownField<Array*> kRoundKeys = {kAes, "K"};

template <bool kDecrypts>
class Cipher {
 public:
  // Java's words are big-endian. For decrypting, it has the keys of the equivalent inverse cipher, with the
  // last one in front.
  [[gnu::target(TAMP_ONE_BLOCK)]] explicit Cipher(Array& words) : rounds_(words.length / kWordsInKey - 1) {
    const __m128i order = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    const auto* stored = words.data<uint8_t>();
    int round = 0;
    do {
      const int index = !kDecrypts ? round : round == rounds_ ? 0 : round + 1;
      keys_[round] = _mm_shuffle_epi8(block_at(stored + index * kBlockBytes), order);
    } while (++round <= rounds_);
  }

  static bool accepts(const Array* words) {
    return words != nullptr && words->length >= 2 * kWordsInKey && words->length <= kMostKeys * kWordsInKey;
  }

  template <typename Width, size_t kVectors>
  void apply(typename Width::Bits* vectors) const {
    typename Width::Bits key;
    const auto each = [&](int round, auto step) {
      Width::repeat(key, keys_[round]);
#pragma GCC unroll 8
      for (size_t i = 0; i < kVectors; i++) step(vectors[i]);
    };
    each(0, [&](auto& bits) { bits ^= key; });
    for (int round = 1; round < rounds_; round++)
      each(round, [&](auto& bits) { Width::template aes_round<kDecrypts, false>(bits, key); });
    each(rounds_, [&](auto& bits) { Width::template aes_round<kDecrypts, true>(bits, key); });
  }

  __m128i operator()(__m128i block) const {
    apply<OneBlock, 1>(&block);
    return block;
  }

  // For blocks that do not depend on each other. `fetch` and `finish` are given a width, a vector, and its
  // offset. Eight vectors at a time hide the latency of a round.
  template <typename Widest>
  void apply_to_all(Widest /*widest*/, size_t bytes, auto fetch, auto finish) const {
    size_t at = apply_in_batches<Widest, 8>(0, bytes, fetch, finish);
    at = apply_in_batches<Widest, 1>(at, bytes, fetch, finish);
    apply_in_batches<OneBlock, 1>(at, bytes, fetch, finish);
  }

 private:
  static constexpr int kWordsInKey = 4, kMostKeys = 15;

  template <typename Width, size_t kVectors>
  size_t apply_in_batches(size_t at, size_t bytes, auto fetch, auto finish) const {
    typename Width::Bits vectors[kVectors];
    for (; at + sizeof vectors <= bytes; at += sizeof vectors) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kVectors; i++) fetch(Width(), vectors[i], at + i * sizeof vectors[i]);
      apply<Width, kVectors>(vectors);
#pragma GCC unroll 8
      for (size_t i = 0; i < kVectors; i++) finish(Width(), vectors[i], at + i * sizeof vectors[i]);
    }
    return at;
  }

  int rounds_;
  __m128i keys_[kMostKeys];
};

// What a method of a mode is asked to do.
struct Request {
  Object* cipher;
  Array& input;
  jint input_offset, length;
  Array& output;
  jint output_offset;

  bool is_in_place() const { return &input == &output && input_offset == output_offset; }
  bool overlaps() const {
    return &input == &output && std::abs(jlong{input_offset} - output_offset) < length;
  }

  // `work` is given a width, the cipher, the input and the output.
  template <bool kDecrypts>
  [[gnu::always_inline]] std::optional<jint> run(auto work) const {
    if (!OneBlock::is_available() || cipher == nullptr || !kAes.is(cipher->type())) return std::nullopt;
    Array* keys = kRoundKeys(*cipher);
    if (!Cipher<kDecrypts>::accepts(keys) || !Bytes::contains(input, input_offset, length) ||
        !Bytes::contains(output, output_offset, length) || (overlaps() && !is_in_place()))
      return std::nullopt;
    const uint8_t* in = input.data<uint8_t>() + input_offset;
    uint8_t* out = output.data<uint8_t>() + output_offset;
    const bool is_done = run_in_bulk(length, [&] {
      with_widest_blocks(length, sizeof(FourBlocks::Bits),
                         [=](auto widest) { work(widest, Cipher<kDecrypts>(*keys), in, out); });
    });
    return is_done ? std::optional(length) : std::nullopt;
  }
};

template <bool kDecrypts>
std::optional<Done> one_block(Object& cipher, Array& input, jint input_offset, Array& output,
                              jint output_offset) {
  const auto in = Bytes::slice(input, input_offset, kBlockBytes),
             out = Bytes::slice(output, output_offset, kBlockBytes);
  Array* keys = kRoundKeys(cipher);
  if (!in || !out || !Cipher<kDecrypts>::accepts(keys) || !OneBlock::is_available()) return std::nullopt;
  OneBlock::run([&](OneBlock /*width*/) {
    OneBlock::store(out->data(), Cipher<kDecrypts>(*keys)(block_at(in->data())));
  });
  return Done();
}

// --- Modes (NIST SP 800-38A) ---

constexpr KnownClass kMode = {"com/sun/crypto/provider/FeedbackCipher"};
constexpr KnownField<Object*> kCipher = {kMode, "embeddedCipher"};

constexpr KnownClass kChaining = {"com/sun/crypto/provider/CipherBlockChaining"};
constexpr KnownField<Array*> kLastCiphertext = {kChaining, "r"};

constexpr KnownClass kCounting = {"com/sun/crypto/provider/CounterMode"};
constexpr KnownField<Array*> kCounter = {kCounting, "counter"};
constexpr KnownField<Array*> kKeyStream = {kCounting, "encryptedCounter"};
constexpr KnownField<jint> kUsedOfKeyStream = {kCounting, "used"};

bool is_whole_blocks(jint length) { return length > 0 && length % kBlockBytes == 0; }

auto loading(const uint8_t* in) {
  return [in](auto width, auto& bits, size_t at) { width.load(bits, in + at); };
}

auto storing_xor(const uint8_t* with, uint8_t* out) {
  return [with, out](auto width, auto& bits, size_t at) {
    typename decltype(width)::Bits other;
    width.load(other, with + at);
    bits ^= other;
    width.store(out + at, bits);
  };
}

template <bool kDecrypts>
std::optional<jint> code_book(Object& mode, Array& input, jint input_offset, jint length, Array& output,
                              jint output_offset) {
  if (!is_whole_blocks(length)) return std::nullopt;
  const Request request = {kCipher(mode), input, input_offset, length, output, output_offset};
  return request.run<kDecrypts>([=](auto widest, const auto& cipher, const uint8_t* in, uint8_t* out) {
    cipher.apply_to_all(widest, length, loading(in),
                        [=](auto width, const auto& bits, size_t at) { width.store(out + at, bits); });
  });
}

std::optional<jint> encrypt_chain(Object& mode, Array& input, jint input_offset, jint length, Array& output,
                                  jint output_offset) {
  if (!is_whole_blocks(length)) return std::nullopt;
  const Request request = {kCipher(mode), input, input_offset, length, output, output_offset};
  auto* last = kLastCiphertext(mode)->data<uint8_t>();
  return request.run<false>([=](auto /*widest*/, const auto& cipher, const uint8_t* in, uint8_t* out) {
    __m128i block = block_at(last);
    for (jint at = 0; at < length; at += kBlockBytes)
      OneBlock::store(out + at, block = cipher(block ^ block_at(in + at)));
    OneBlock::store(last, block);
  });
}

std::optional<jint> decrypt_chain(Object& mode, Array& input, jint input_offset, jint length, Array& output,
                                  jint output_offset) {
  const Request request = {kCipher(mode), input, input_offset, length, output, output_offset};
  if (!is_whole_blocks(length) || request.overlaps()) return std::nullopt;
  auto* last = kLastCiphertext(mode)->data<uint8_t>();
  return request.run<true>([=](auto widest, const auto& cipher, const uint8_t* in, uint8_t* out) {
    OneBlock::store(out, cipher(block_at(in)) ^ block_at(last));
    cipher.apply_to_all(widest, length - kBlockBytes, loading(in + kBlockBytes),
                        storing_xor(in, out + kBlockBytes));
    OneBlock::store(last, block_at(in + length - kBlockBytes));
  });
}

constexpr __m128i kSteps[FourBlocks::kCount] = {{0}, {1}, {2}, {3}};

// Java's counter is big-endian. A carry into its upper half is left to the Java code.
std::optional<jint> count_and_encrypt(Object& mode, Array& input, jint input_offset, jint length,
                                      Array& output, jint output_offset) {
  const Request request = {kCipher(mode), input, input_offset, length, output, output_offset};
  Array &counter = *kCounter(mode), &key_stream = *kKeyStream(mode);
  jint* used = &kUsedOfKeyStream(mode);
  const size_t first_unused = static_cast<uint32_t>(*used);
  if (counter.length != kBlockBytes || first_unused > kBlockBytes) return std::nullopt;
  auto* halves = counter.data<uint64_t>();
  auto* stream = key_stream.data<uint8_t>();
  if (__builtin_bswap64(halves[1]) > UINT64_MAX - INT32_MAX) return std::nullopt;

  return request.run<false>([=](auto widest, const auto& cipher, const uint8_t* in, uint8_t* out) {
    const size_t head = std::min<size_t>(kBlockBytes - first_unused, length);
    const size_t tail = (length - head) % kBlockBytes, whole = length - head - tail;
    for (size_t i = 0; i < head; i++) *out++ = *in++ ^ stream[first_unused + i];

    __m128i first = block_at(halves);
    OneBlock::reverse_each(first);
    const auto count = [=](auto width, auto& bits, size_t at) {
      typename decltype(width)::Bits steps;
      width.load(steps, kSteps);
      width.repeat(bits, first);
      bits += steps;
      width.repeat(steps, __m128i{static_cast<jlong>(at / kBlockBytes)});
      bits += steps;
      width.reverse_each(bits);
    };
    cipher.apply_to_all(widest, whole, count, storing_xor(in, out));
    if (tail != 0) {
      __m128i block;
      count(OneBlock(), block, whole);
      OneBlock::store(stream, cipher(block));
      for (size_t i = 0; i < tail; i++) out[whole + i] = in[whole + i] ^ stream[i];
    }
    halves[1] =
        __builtin_bswap64(__builtin_bswap64(halves[1]) + (whole + tail + kBlockBytes - 1) / kBlockBytes);
    *used = static_cast<jint>(tail != 0 ? tail : first_unused + head);
  });
}

// --- GHASH (NIST SP 800-38D, 6.3). The highest bit of a number is its lowest power of x ---

// A sum of products, which needs to be reduced only once.
template <typename Width>
class Products {
 public:
  void add(const typename Width::Bits& a, const typename Width::Bits& b) {
    Width::template add_product<kLowByLow>(low_, a, b);
    Width::template add_product<kLowByHigh>(middle_, a, b);
    Width::template add_product<kHighByLow>(middle_, a, b);
    Width::template add_product<kHighByHigh>(high_, a, b);
  }

  // Modulo x^128 + x^7 + x^2 + x + 1.
  __m128i reduced() const {
    using Number = unsigned __int128;
    const auto total = [](const auto& bits) {
      return __builtin_bit_cast(Number, Width::xor_of_blocks(bits));
    };
    Number low_powers = total(high_) ^ total(middle_) >> 64, high_powers = total(low_) ^ total(middle_) << 64;
    low_powers = low_powers << 1 | high_powers >> 127;  // a product has 255 bits
    high_powers <<= 1;
    high_powers ^=
        high_powers << 127 ^ high_powers << 126 ^ high_powers << 121;  // what the next line shifts out
    const Number result = low_powers ^ high_powers ^ high_powers >> 1 ^ high_powers >> 2 ^ high_powers >> 7;
    return _mm_unpacklo_epi64(_mm_cvtsi64_si128(static_cast<jlong>(result)),
                              _mm_cvtsi64_si128(static_cast<jlong>(result >> 64)));
  }

 private:
  typename Width::Bits low_ = {}, middle_ = {}, high_ = {};
};

// Each block of a batch is multiplied by its own power of the key. It leaves in `bytes` what fills no batch.
template <typename Width, size_t kVectors>
__m128i hash_batches(__m128i hash, __m128i key, std::span<uint8_t>& bytes) {
  constexpr size_t kBlocks = kVectors * Width::kCount;
  if (bytes.size() < kBlocks * kBlockBytes) return hash;
  static constexpr __m128i kOnlyFirst[FourBlocks::kCount] = {{-1, -1}};
  __m128i powers[kBlocks];
  const auto power = [&](size_t exponent) -> __m128i& { return powers[kBlocks - exponent]; };
  power(1) = key;
  for (size_t exponent = 2; exponent <= kBlocks; exponent++) {
    Products<OneBlock> product;
    product.add(power(exponent / 2), power(exponent - exponent / 2));
    power(exponent) = product.reduced();
  }
  typename Width::Bits first_block;
  Width::load(first_block, kOnlyFirst);
  for (; bytes.size() >= sizeof powers; bytes = bytes.subspan(sizeof powers)) {
    Products<Width> products;
#pragma GCC unroll 8
    for (int i = kVectors - 1; i >= 0; i--) {
      typename Width::Bits blocks, other;
      Width::load(blocks, &bytes[i * sizeof blocks]);
      Width::reverse_each(blocks);
      Width::repeat(other, hash);
      if (i == 0) blocks ^= other & first_block;
      Width::load(other, &powers[i * Width::kCount]);
      products.add(blocks, other);
    }
    hash = products.reduced();
  }
  return hash;
}

std::optional<Done> ghash(Array& data, jint offset, jint blocks, Array& state, Array& key) {
  constexpr size_t kLeastForWide = 2048;  // it repays the sixteen powers
  const auto bytes = Bytes::slice(data, offset, blocks * jlong{kBlockBytes});
  if (!bytes || state.length < 2 || key.length < 2 || !OneBlock::is_available()) return std::nullopt;
  with_widest_blocks(bytes->size(), kLeastForWide, [&](auto widest) {
    std::span<uint8_t> rest = *bytes;
    auto *words = state.data<jlong>(), *key_words = key.data<jlong>();
    const __m128i factor = {key_words[1], key_words[0]};
    const __m128i most = hash_batches<decltype(widest), 4>(__m128i{words[1], words[0]}, factor, rest);
    const __m128i hash = hash_batches<OneBlock, 1>(most, factor, rest);
    words[0] = hash[1];
    words[1] = hash[0];
  });
  return Done();
}

constexpr Binding kTable[] = {
    speeding_up(kAes.name),
    bind_instance<"implEncryptBlock", "([BI[BI)V", one_block<false>>(),
    bind_instance<"implDecryptBlock", "([BI[BI)V", one_block<true>>(),
    speeding_up("com/sun/crypto/provider/ElectronicCodeBook"),
    bind_instance<"implECBEncrypt", "([BII[BI)I", code_book<false>>(),
    bind_instance<"implECBDecrypt", "([BII[BI)I", code_book<true>>(),
    speeding_up(kChaining.name),
    bind_instance<"implEncrypt", "([BII[BI)I", encrypt_chain>(),
    bind_instance<"implDecrypt", "([BII[BI)I", decrypt_chain>(),
    speeding_up(kCounting.name),
    bind_instance<"implCrypt", "([BII[BI)I", count_and_encrypt>(),
    speeding_up("com/sun/crypto/provider/GHASH"),
    bind_static<"processBlocks", "([BII[J[J)V", ghash>(),
};

}  // namespace

extern constexpr Bindings kAesShortcuts = kTable;

}  // namespace tamp
