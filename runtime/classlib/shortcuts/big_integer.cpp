// BigInteger's multiplications, 64 bits at a time. Java keeps a magnitude as ints, most significant first;
// here it is turned into limbs, least significant first.
#include <algorithm>
#include <vector>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/slices.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

using Ints = View<uint32_t>;
using Limb = uint64_t;
using Limbs = std::vector<Limb>;
using DoubleLimb = unsigned __int128;
constexpr int kIntBits = 32, kLimbBits = 64;

Limbs to_limbs(std::span<const uint32_t> magnitude) {
  Limbs limbs((magnitude.size() + 1) / 2);
  for (size_t i = 0; i < magnitude.size(); i++)
    limbs[i / 2] |= Limb{magnitude.rbegin()[i]} << (i % 2 * kIntBits);
  return limbs;
}

void from_limbs(const Limb* limbs, std::span<uint32_t> magnitude) {
  for (size_t i = 0; i < magnitude.size(); i++) magnitude.rbegin()[i] = limbs[i / 2] >> (i % 2 * kIntBits);
}

// sum += factor * limbs. Returns the carry.
Limb add_multiple(Limb* sum, const Limbs& limbs, Limb factor) {
  Limb carry = 0;
  for (const Limb limb : limbs) {
    const DoubleLimb total = DoubleLimb{limb} * factor + *sum + carry;
    *sum++ = static_cast<Limb>(total);
    carry = total >> kLimbBits;
  }
  return carry;
}

// It has one limb to spare.
Limbs product_of(const Limbs& a, const Limbs& b) {
  if (a.size() > b.size()) return product_of(b, a);
  Limbs product(a.size() + b.size() + 1);
  for (size_t i = 0; i < a.size(); i++) product[i + b.size()] = add_multiple(&product[i], b, a[i]);
  return product;
}

// `number` has one limb more than `modulus`.
void reduce(Limb* number, const Limbs& modulus) {
  const size_t size = modulus.size();
  const auto top_down = std::make_reverse_iterator(number + size);
  while (number[size] != 0 ||
         !std::lexicographical_compare(top_down, top_down + size, modulus.rbegin(), modulus.rend())) {
    Limb borrow = 0;
    for (size_t i = 0; i < size; i++) {
      const DoubleLimb difference = DoubleLimb{number[i]} - modulus[i] - borrow;
      number[i] = static_cast<Limb>(difference);
      borrow = difference >> kLimbBits != 0;
    }
    number[size] -= borrow;
  }
}

// This one allocates, so it replaces the method. Its only caller has checked the lengths that are positive.
Result<Array*> multiply(Thread& thread, Array& x, jint x_length, Array& y, jint y_length, Array* result) {
  if (!Ints::contains(x, 0, x_length) || !Ints::contains(y, 0, y_length))
    return thread.raise(JavaError::ArrayIndexOutOfBounds);
  const jint length = x_length + y_length;
  if (!result || result->length < length)
    result = TRY(allocate_array(thread, primitive_array_class(Type::Int), length));
  const auto compute = [&] {
    const Limbs product =
        product_of(to_limbs(Ints::all(x).first(x_length)), to_limbs(Ints::all(y).first(y_length)));
    from_limbs(product.data(), Ints::all(*result).first(length));
  };
  if (size_t{1} * x_length * y_length > tuning::kBytesBetweenPolls) {
    const OutsideJava outside(thread);
    compute();
  } else {
    compute();
  }
  return result;
}

std::optional<Array*> square(Array& x, jint length, Array& result, jint result_length) {
  const auto magnitude = Ints::slice(x, 0, length);
  if (!magnitude || result_length != jlong{2} * length || result.length != result_length) return std::nullopt;
  const Limbs limbs = to_limbs(*magnitude);
  from_limbs(product_of(limbs, limbs).data(), Ints::all(result));
  return &result;
}

// `offset` counts from the end of `out`.
std::optional<jint> multiply_and_add(Array& out, Array& in, jint offset, jint length, jint factor) {
  const auto sum = Ints::slice(out, jlong{out.length} - offset - length, length);
  const auto addend = Ints::slice(in, 0, length);
  if (!sum || !addend) return std::nullopt;
  Limb carry = 0;
  for (size_t i = length; i-- > 0; carry >>= kIntBits) {
    carry += Limb{(*addend)[i]} * static_cast<uint32_t>(factor) + (*sum)[i];
    (*sum)[i] = static_cast<uint32_t>(carry);
  }
  return static_cast<jint>(carry);
}

// a * b / 2^(32 * length) mod n, where `inverse` is -1 / n mod 2^64.
std::optional<Array*> montgomery_multiply(Array& a, Array& b, Array& n, jint length, jlong inverse,
                                          Array& result) {
  if (length <= 0 || length % 2 != 0 || length > std::min({a.length, b.length, n.length, result.length}))
    return std::nullopt;
  const auto first_ints = [&](Array& array) { return Ints::all(array).first(length); };
  const Limbs modulus = to_limbs(first_ints(n));
  const size_t size = modulus.size();
  Limbs product = product_of(to_limbs(first_ints(a)), to_limbs(first_ints(b)));
  for (size_t i = 0; i < size; i++) {
    Limb carry = add_multiple(&product[i], modulus, product[i] * inverse);
    for (Limb* above = &product[i + size]; carry != 0; above++)
      carry = __builtin_add_overflow(*above, carry, above);
  }
  reduce(&product[size], modulus);
  from_limbs(&product[size], first_ints(result));
  return &result;
}

std::optional<Array*> montgomery_square(Array& a, Array& n, jint length, jlong inverse, Array& result) {
  return montgomery_multiply(a, a, n, length, inverse, result);
}

constexpr Binding kTable[] = {
    speeding_up("java/math/BigInteger"),
    bind_static<"implMultiplyToLen", "([II[II[I)[I", multiply>(),
    bind_static<"implSquareToLen", "([II[II)[I", square>(),
    bind_static<"implMulAdd", "([I[IIII)I", multiply_and_add>(),
    bind_static<"implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply>(),
    bind_static<"implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square>(),
};

}  // namespace

extern constexpr Bindings kBigIntegerShortcuts = kTable;

}  // namespace tamp
