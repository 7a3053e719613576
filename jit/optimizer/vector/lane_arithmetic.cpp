#include "jit/optimizer/vector/lane_arithmetic.h"

#include <cmath>

#include "jit/optimizer/vector/instruction_set.h"
#include "jit/x64/emit/arithmetic.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using enum LaneType;

// A vector with its type, so that formulas read as they would for one lane. `>>` shifts zeros in.
struct Lanes {
  const VectorCode* v;
  VectorType type;
  Node* node;

  Lanes of(Node* other) const { return {v, type, other}; }
  Lanes all(int64_t bits) const { return of(v->constant(type, bits)); }
  Lanes as(LaneType lane) const { return {v, type.cut_into(lane), node}; }
  Lanes apply(Opcode operation, Node* other = nullptr) const {
    return of(lanewise(*v, operation, type, node, other));
  }
  Lanes shift(Opcode operation, int count) const {
    return apply(operation, v->scalars().graph.integer(Kind::Int, count));
  }
  Node* is(Test test, const Lanes& other) const { return v->compare(type, {test, node, other.node}); }
  // These lanes where the mask is set, and otherwise the others.
  Lanes where(Node* mask, const Lanes& others) const { return of(v->blend(type, mask, node, others.node)); }
  int bits() const { return lane_bits(type.lane); }
  int64_t sign_bit() const { return INT64_MIN >> (INT64_WIDTH - bits()); }
  // All ones in each negative lane.
  Lanes signs() const { return all(0) - (*this >> (bits() - 1)); }

  Lanes operator+(const Lanes& other) const { return apply(Add, other.node); }
  Lanes operator-(const Lanes& other) const { return apply(Subtract, other.node); }
  Lanes operator*(const Lanes& other) const { return apply(Multiply, other.node); }
  Lanes operator&(const Lanes& other) const { return apply(And, other.node); }
  Lanes operator|(const Lanes& other) const { return apply(Or, other.node); }
  Lanes operator^(const Lanes& other) const { return apply(Xor, other.node); }
  Lanes operator&(int64_t constant) const { return *this & all(constant); }
  Lanes operator~() const { return *this ^ all(-1); }
  Lanes operator<<(int count) const { return shift(ShiftLeft, count); }
  Lanes operator>>(int count) const { return shift(ShiftRightUnsigned, count); }
};

constexpr int kHalf = INT32_WIDTH;

// --- Multiplication and division ---

Lanes multiply_bytes(const Lanes& first, const Lanes& second) {
  const Lanes a = first.as(I16), b = second.as(I16);
  return first.of(((a * b & UINT8_MAX) | (a >> CHAR_BIT) * (b & ~UINT8_MAX)).node);
}

Lanes halves_product(const Lanes& a, const Lanes& b) { return a.apply(MultiplyHalves, b.node); }

Lanes multiply_longs(const Lanes& a, const Lanes& b) {
  return halves_product(a, b) + ((halves_product(a >> kHalf, b) + halves_product(a, b >> kHalf)) << kHalf);
}

Lanes unsigned_high_product(const Lanes& first, const Lanes& second) {
  const Lanes a = first.as(I64), b = second.as(I64);
  const Lanes a_high = a >> kHalf, b_high = b >> kHalf;
  const Lanes carry = halves_product(a, b) >> kHalf;
  if (first.type.lane == I32)
    return first.of((carry | (halves_product(a_high, b_high) & ~int64_t{UINT32_MAX})).node);
  const Lanes middle = halves_product(a_high, b) + carry;
  return halves_product(a_high, b_high) + (middle >> kHalf) +
         (((middle & UINT32_MAX) + halves_product(a, b_high)) >> kHalf);
}

// Of numbers that are not negative, or are the lowest value, which then stands for its magnitude.
Lanes unsigned_quotient(const Lanes& a, const Facts& range, int64_t divisor) {
  if (std::has_single_bit<uint64_t>(divisor)) return a >> std::countr_zero<uint64_t>(divisor);
  const auto [factor, log] =
      emit::ConstantDivision{.kind = scalar_kind(a.type.lane), .divisor = divisor}.reciprocal();
  // A reciprocal with just enough bits for a small dividend may leave room for the whole product.
  const int bits = static_cast<int>(std::bit_width<uint64_t>(range.high));
  if (range.is_non_negative() && 2 * bits + 1 <= a.bits() && bits + log < a.bits())
    return a * a.all((int64_t{1} << (bits + log)) / divisor + 1) >> (bits + log);
  return unsigned_high_product(a, a.all(static_cast<int64_t>(factor))) >> (log - 1);
}

// A double holds any int exactly, and a quotient never comes close enough to a whole number to be rounded to
// it.
Lanes divide_ints(const Lanes& a, const Lanes& b) {
  const VectorCode& v = *a.v;
  const VectorType doubles = a.type.with(F64);
  if (a.type.lane != I32 || doubles.bytes() > vector_bytes()) return a.of(v.give_up(a.type));
  Node* quotient = v.native(Divide, doubles,
                            {convert_lanes(v, doubles, I32, a.node), convert_lanes(v, doubles, I32, b.node)});
  return a.of(v.add(ConvertLanes, a.type, {quotient}, static_cast<uint64_t>(F64)));
}

// --- Shifts and bits ---

// Shifts pairs of bytes, and clears the bits that have crossed from one to the other.
Lanes shift_bytes(Opcode operation, const Lanes& a, Node* count) {
  const BlockWriter& code = a.v->scalars();
  Node* kept = code.compute(operation, code.graph.integer(Kind::Int, UINT8_MAX), count);
  return a.of(a.as(I16).apply(operation, count).node) & a.of(a.v->broadcast(a.type, kept));
}

// One bit of each count at a time.
Lanes shift_narrow_lanes(Opcode operation, Lanes a, const Lanes& counts) {
  for (int step = 1; step < a.bits(); step *= 2)
    a = a.where(counts.is({Relation::NoCommonBits}, counts.all(step)), a.shift(operation, step));
  return a;
}

Lanes shift_without_instruction(Opcode operation, const Lanes& a, Node* count) {
  if (operation == ShiftRight && is_unsigned(a.type.lane)) return a.apply(ShiftRightUnsigned, count);
  if (operation == ShiftRight) {
    const Lanes signs = a.signs();
    return (a ^ signs).apply(ShiftRightUnsigned, count) ^ signs;
  }
  return count->is_vector() ? shift_narrow_lanes(operation, a, a.of(count))
                            : shift_bytes(operation, a, count);
}

Lanes rotate(const Lanes& a, Node* count) {
  if (!count->is_vector() && has_avx512()) return a.apply(RotateLeft, a.v->broadcast(a.type, count));
  const BlockWriter& code = a.v->scalars();
  Node* rest = count->is_vector() ? (a.all(a.bits()) - a.of(count)).node
                                  : code.compute(Subtract, code.graph.integer(Kind::Int, a.bits()), count);
  return a.apply(ShiftLeft, count) | a.apply(ShiftRightUnsigned, rest);
}

// Sums neighbouring bits, then pairs, then nibbles, and then all bytes.
Lanes count_bits(Lanes a) {
  constexpr int64_t kEachByte = 0x0101'0101'0101'0101;
  a = a - (a >> 1 & 0x55 * kEachByte);
  a = (a & 0x33 * kEachByte) + (a >> 2 & 0x33 * kEachByte);
  a = (a + (a >> 4)) & 0x0f * kEachByte;
  for (int step = CHAR_BIT; step < a.bits(); step *= 2) a = a + (a >> step);
  return a & INT8_MAX;
}

Lanes count_leading_zeros(Lanes a) {
  for (int step = 1; step < a.bits(); step *= 2) a = a | a >> step;
  return (~a).apply(BitCount);
}

Lanes reverse_bytes(const Lanes& a) {
  const Lanes bytes = a.as(I8);
  ArenaVector<int64_t> indices(bytes.type.count);
  for (int i = 0; i < bytes.type.count; i++) indices[i] = (i ^ (lane_bytes(a.type.lane) - 1)) % kXmmBytes;
  return a.of(bytes.apply(ShuffleBytes, a.v->constants(bytes.type, indices)).node);
}

// --- Floating point ---

// The instruction gives its second operand if they are equal, as the two zeros are, or if either is NaN.
Lanes floating_extreme(Opcode operation, const Lanes& a, const Lanes& b) {
  const Lanes usual = a.of(a.v->native(operation, a.type, {a.node, b.node}));
  const Lanes of_numbers = (operation == Min ? a | b : a & b).where(a.is(kEqual, b), usual);
  return of_numbers.where(a.is(kEqual, a), a);
}

Lanes truncate(const Lanes& a, LaneType to) {
  const Lanes whole{a.v, a.type.with(to),
                    a.v->add(ConvertLanes, a.type.with(to), {a.node}, static_cast<uint64_t>(a.type.lane))};
  const double too_large = std::ldexp(1, whole.bits() - 1);
  const Slot limit = a.type.lane == F32 ? Slot::of(static_cast<float>(too_large)) : Slot::of(too_large);
  const Lanes otherwise = whole.all(~whole.sign_bit()).where(a.is(kEqual, a), whole.all(0));
  return whole.where(a.is(kLess, a.all(static_cast<int64_t>(limit.bits))), otherwise);
}

Lanes without_instruction(Opcode operation, const Lanes& a, const Lanes& b) {
  const bool is_integer = !is_floating(a.type.lane);
  if (!is_integer && operation != Negate && operation != Abs) return a.of(a.v->give_up(a.type));
  switch (operation) {
    case Negate: return is_integer ? a.all(0) - a : a ^ a.all(a.sign_bit());
    case Abs:
      if (is_unsigned(a.type.lane)) return a;
      return is_integer ? a.apply(Max, a.apply(Negate).node) : a & ~a.sign_bit();
    case Min: return a.where(a.is(kLess, b), b);
    case Max: return b.where(a.is(kLess, b), a);
    case Multiply: return a.type.lane == I64 ? multiply_longs(a, b) : multiply_bytes(a, b);
    case MultiplyHigh: return unsigned_high_product(a, b) - (a.signs() & b) - (b.signs() & a);
    case Divide: return divide_ints(a, b);
    case Remainder: return a - divide_ints(a, b) * b;
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightUnsigned: return shift_without_instruction(operation, a, b.node);
    case RotateLeft: return rotate(a, b.node);
    case BitCount: return count_bits(a);
    case LeadingZeros: return count_leading_zeros(a);
    case TrailingZeros: return (~a & (a - a.all(1))).apply(BitCount);
    case ReverseBytes: return reverse_bytes(a);
    default: return a.of(a.v->give_up(a.type));
  }
}

bool is_all_ones(const Node& vector) {
  return vector.is(Broadcast) && vector.left()->is_constant() &&
         ~vector.left()->bits << (UINT64_WIDTH - lane_bits(vector.vector.lane)) == 0;
}

}  // namespace

Node* lanewise(const VectorCode& v, Opcode operation, VectorType type, Node* first, Node* second) {
  const Lanes a{&v, type, first};
  if (operation == And && is_all_ones(*second)) return first;
  if ((operation == Min || operation == Max) && is_floating(type.lane))
    return floating_extreme(operation, a, a.of(second)).node;
  const CountFor count = is_shift(operation) && second->is_vector() ? CountFor::EachLane : CountFor::AllLanes;
  if (instruction_for(operation, type.lane, count) == Inst::kIdNone)
    return without_instruction(operation, a, a.of(second)).node;
  return second != nullptr ? v.native(operation, type, {first, second}) : v.native(operation, type, {first});
}

// Divides the magnitudes, and puts the sign back.
Node* divide_lanes(const VectorCode& v, Opcode operation, VectorType type, Node* vector,
                   const Facts& dividend, int64_t divisor) {
  const Lanes a{&v, type, vector};
  if (!emit::ConstantDivision{.kind = scalar_kind(type.lane), .divisor = divisor}.is_possible())
    return v.give_up(type);
  const int64_t size = std::abs(divisor);
  Lanes quotient = unsigned_quotient(dividend.is_non_negative() ? a : a.apply(Abs), dividend, size);
  if (!dividend.is_non_negative()) quotient = quotient.apply(Negate).where(a.is(kLess, a.all(0)), quotient);
  if (operation == Remainder) return (a - quotient * a.all(size)).node;
  return (divisor < 0 ? quotient.apply(Negate) : quotient).node;
}

Node* convert_lanes(const VectorCode& v, VectorType to, LaneType from, Node* vector) {
  const VectorType source = to.with(from);
  const bool changes_sort = is_floating(from) != is_floating(to.lane);
  if (!changes_sort && source.bytes() == to.bytes()) return vector;
  if (changes_sort && std::min(lane_bytes(from), lane_bytes(to.lane)) < lane_bytes(I32))
    return convert_lanes(v, to, I32, convert_lanes(v, to.with(I32), from, vector));
  if (conversion_for(from, to.lane) != Inst::kIdNone) {
    if (changes_sort && is_floating(from)) return truncate({&v, source, vector}, to.lane).node;
    return v.add(ConvertLanes, to, {vector}, static_cast<uint64_t>(from));
  }
  if (changes_sort) return v.give_up(to);
  ArenaVector<VectorCode::Source> low_parts;
  for (int i = 0; i < to.count; i++)
    low_parts.push_back({vector, i * lane_bytes(from) / lane_bytes(to.lane)});
  return v.shuffle(source.cut_into(to.lane), low_parts);
}

Node* reduce_lanes(const VectorCode& v, Opcode operation, VectorType type, Node* vector) {
  while (type.count > 1) {
    type = type.with_count(type.count / 2);
    vector = lanewise(v, operation, type, vector, v.add(UpperHalf, type, {vector}));
  }
  return v.lane(type, vector, v.scalars().graph.integer(Kind::Int, 0));
}

Node* reduce_in_order(const VectorCode& v, Opcode operation, VectorType type, Node* start, Node* vector) {
  const BlockWriter& code = v.scalars();
  if (type.count == 1)
    return code.compute(operation, start, v.lane(type, vector, code.graph.integer(Kind::Int, 0)));
  const VectorType half = type.with_count(type.count / 2);
  Node* upper = v.add(UpperHalf, half, {vector});
  return reduce_in_order(v, operation, half, reduce_in_order(v, operation, half, start, vector), upper);
}

}  // namespace tamp::jit::optimizer
