// A shortcut for ChaCha20 (RFC 8439) on many blocks, each in a lane of its own. OpenSSL offers this cipher
// only through its providers, which read its configuration and are torn down at exit, under running threads.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

constexpr KnownClass kChaCha = {"com/sun/crypto/provider/ChaCha20Cipher"};
constexpr KnownField<Array*> kStartState = {kChaCha, "startState"}, kKeyStream = {kChaCha, "keyStream"};
constexpr KnownField<jlong> kCounter = {kChaCha, "counter"}, kLastCounter = {kChaCha, "finalCounterValue"};
constexpr KnownField<jint> kUsedOfKeyStream = {kChaCha, "keyStrOffset"},
                           kEndOfKeyStream = {kChaCha, "keyStrLimit"};

constexpr size_t kWords = 16, kBlockBytes = kWords * sizeof(uint32_t), kCounterWord = 12;
constexpr int kDoubleRounds = 10;

template <size_t kLanes>
void make_key_stream(const uint32_t* start, uint32_t counter, uint32_t (&blocks)[kLanes][kWords]) {
  using Words = Vector<uint32_t, kLanes * sizeof(uint32_t)>;
  Words first[kWords], x[kWords];
  for (size_t word = 0; word < kWords; word++) first[word] = Words{} + start[word];
  for (size_t lane = 0; lane < kLanes; lane++) first[kCounterWord][lane] = counter + lane;
  const auto step = [&](size_t sum, size_t addend, size_t mixed, int bits) {
    x[sum] += x[addend];
    x[mixed] ^= x[sum];
    x[mixed] = x[mixed] << bits | x[mixed] >> (32 - bits);
  };
  std::memcpy(x, first, sizeof x);
  for (int round = 0; round < kDoubleRounds; round++) {
#pragma GCC unroll 8
    for (size_t quarter = 0; quarter < 8; quarter++) {
      const size_t slant = quarter / 4;  // the columns, then the diagonals
      const size_t a = quarter % 4, b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4,
                   d = 12 + (a + 3 * slant) % 4;
      step(a, b, d, 16);
      step(c, d, b, 12);
      step(a, b, d, 8);
      step(c, d, b, 7);
    }
  }
#pragma GCC unroll 16
  for (size_t word = 0; word < kWords; word++) first[word] += x[word];
  for (size_t lane = 0; lane < kLanes; lane++) {
#pragma GCC unroll 16
    for (size_t word = 0; word < kWords; word++) blocks[lane][word] = first[word][lane];
  }
}

template <size_t kBytes>
void add_stream(const uint8_t* in, const uint8_t* stream, uint8_t* out, size_t length) {
  size_t at = 0;
  for (Vector<uint8_t, kBytes> text, key; at + kBytes <= length; at += kBytes) {
    std::memcpy(&text, in + at, kBytes);
    std::memcpy(&key, stream + at, kBytes);
    text ^= key;
    std::memcpy(out + at, &text, kBytes);
  }
  for (; at < length; at++) out[at] = in[at] ^ stream[at];
}

// Java keeps the last block of the stream, and how much of it is used.
std::optional<Done> transform(Object& cipher, Array& input, jint input_offset, jint length, Array& output,
                              jint output_offset) {
  constexpr jint kLeastBytes = 4 * kBlockBytes;
  const bool overtakes =
      &input == &output && output_offset > input_offset && output_offset - input_offset < length;
  const size_t used = static_cast<uint32_t>(kUsedOfKeyStream(cipher));
  const size_t end = java_version == 17 ? kBlockBytes : static_cast<uint32_t>(kEndOfKeyStream(cipher));
  if (length < kLeastBytes || !View<uint8_t>::contains(input, input_offset, length) ||
      !View<uint8_t>::contains(output, output_offset, length) || overtakes || used > end || end > kBlockBytes)
    return std::nullopt;
  const size_t head = end - used, rest = length - head;
  const jlong counter = kCounter(cipher), blocks = static_cast<jlong>((rest + kBlockBytes - 1) / kBlockBytes);
  if (counter + blocks > kLastCounter(cipher)) return std::nullopt;

  const auto* start = kStartState(cipher)->data<uint32_t>();
  auto* last_block = kKeyStream(cipher)->data<uint8_t>();
  const uint8_t* in = input.data<uint8_t>() + input_offset;
  uint8_t* out = output.data<uint8_t>() + output_offset;
  const auto work = [=](auto widest) {
    uint32_t batch[widest.count(sizeof(uint32_t))][kWords];
    const auto* stream = reinterpret_cast<const uint8_t*>(batch);
    add_stream<widest.count(1)>(in, last_block + used, out, head);
    for (size_t at = 0; at < rest; at += sizeof batch) {
      make_key_stream(start, static_cast<uint32_t>(counter + at / kBlockBytes), batch);
      add_stream<widest.count(1)>(in + head + at, stream, out + head + at, std::min(rest - at, sizeof batch));
    }
    std::memcpy(last_block, batch[(blocks - 1) % std::size(batch)], kBlockBytes);
  };
  if (!run_in_bulk(length, [&] { with_widest_lanes(work); })) return std::nullopt;
  kCounter(cipher) = counter + blocks;
  kUsedOfKeyStream(cipher) = static_cast<jint>((rest - 1) % kBlockBytes + 1);
  if (java_version >= 21) kEndOfKeyStream(cipher) = kBlockBytes;
  return Done();
}

constexpr Binding kTable[] = {
    speeding_up(kChaCha.name),
    bind_instance<"chaCha20Transform", "([BII[BI)V", transform>(),
};

}  // namespace

extern constexpr Bindings kChaChaShortcuts = kTable;

}  // namespace tamp
