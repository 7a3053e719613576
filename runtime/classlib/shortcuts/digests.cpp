// Shortcuts that hand whole blocks of MD5, SHA-1 and SHA-2 to OpenSSL's libcrypto. Java still does the
// buffering and the padding. Only OpenSSL's older functions let a caller set the state, which Java keeps.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/shortcuts/shared_library.h"
#include "runtime/classlib/shortcuts/slices.h"

namespace tamp {
namespace {

struct Libcrypto : SharedLibrary {
  Libcrypto() : SharedLibrary("libcrypto.so.3") {}

  TAMP_IMPORT(md5, MD5_Update);
  TAMP_IMPORT(sha1, SHA1_Update);
  TAMP_IMPORT(sha256, SHA256_Update);
  TAMP_IMPORT(sha512, SHA512_Update);
};

// Loading takes a millisecond, in which the interpreter hashes about this much.
constexpr size_t kBytesBeforeLoading = 2048;

// Each context begins with the words that Java has in `state`.
template <binding::Text kClassName, typename Context, auto kUpdate, size_t kStateBytes, jint kBlockBytes>
struct Digest {
  static constexpr KnownClass kClass = {kClassName.view()};
  static constexpr KnownField<Array*> kState = {kClass, "state"};

  [[gnu::always_inline]] static bool add_blocks(Object& digest, Array& input, jint offset, jlong length) {
    if (!View<uint8_t>::contains(input, offset, length)) return false;
    const auto* library = library_for<Libcrypto, kBytesBeforeLoading>(length);
    if (library == nullptr) return false;
    Array& state = *kState(digest);
    return run_in_bulk(length, [&] {
      Context context;
      context.Nl = context.Nh = context.num = 0;  // its count of bits, and of bytes that it has buffered
      std::memcpy(&context, state.data<char>(), kStateBytes);
      (library->*kUpdate)(&context, input.data<char>() + offset, length);
      std::memcpy(state.data<char>(), &context, kStateBytes);
    });
  }

  static std::optional<Done> add_one(Object& digest, Array& input, jint offset) {
    return add_blocks(digest, input, offset, kBlockBytes) ? std::optional(Done()) : std::nullopt;
  }

  // The last block starts at `limit` or before. It gives the offset behind that block.
  [[gnu::always_inline]] static std::optional<jint> add_many(Object& digest, Array& input, jint offset,
                                                             jint limit) {
    const jlong length = ((jlong{limit} - offset) / kBlockBytes + 1) * kBlockBytes;
    if (limit < offset || !add_blocks(digest, input, offset, length)) return std::nullopt;
    return static_cast<jint>(offset + length);
  }
};

using Md5 = Digest<"sun/security/provider/MD5", MD5_CTX, &Libcrypto::md5, MD5_DIGEST_LENGTH, MD5_CBLOCK>;
using Sha1 = Digest<"sun/security/provider/SHA", SHA_CTX, &Libcrypto::sha1, SHA_DIGEST_LENGTH, SHA_CBLOCK>;
using Sha256 =
    Digest<"sun/security/provider/SHA2", SHA256_CTX, &Libcrypto::sha256, SHA256_DIGEST_LENGTH, SHA256_CBLOCK>;
using Sha512 =
    Digest<"sun/security/provider/SHA5", SHA512_CTX, &Libcrypto::sha512, SHA512_DIGEST_LENGTH, SHA512_CBLOCK>;

std::optional<jint> add_many(Object& digest, Array& input, jint offset, jint limit) {
  if (Sha256::kClass.has_instance(&digest)) return Sha256::add_many(digest, input, offset, limit);
  if (Sha1::kClass.has_instance(&digest)) return Sha1::add_many(digest, input, offset, limit);
  if (Md5::kClass.has_instance(&digest)) return Md5::add_many(digest, input, offset, limit);
  if (Sha512::kClass.has_instance(&digest)) return Sha512::add_many(digest, input, offset, limit);
  return std::nullopt;
}

constexpr Binding kTable[] = {
    speeding_up("sun/security/provider/DigestBase"),
    bind_instance<"implCompressMultiBlock0", "([BII)I", add_many>(),
    speeding_up(Md5::kClass.name),
    bind_instance<"implCompress0", "([BI)V", Md5::add_one>(),
    speeding_up(Sha1::kClass.name),
    bind_instance<"implCompress0", "([BI)V", Sha1::add_one>(),
    speeding_up(Sha256::kClass.name),
    bind_instance<"implCompress0", "([BI)V", Sha256::add_one>(),
    speeding_up(Sha512::kClass.name),
    bind_instance<"implCompress0", "([BI)V", Sha512::add_one>(),
};

}  // namespace

extern constexpr Bindings kDigestShortcuts = kTable;

}  // namespace tamp
