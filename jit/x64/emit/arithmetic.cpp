#include "jit/x64/emit/arithmetic.h"

#include <bit>
#include <utility>

#include "runtime/base/arithmetic.h"

namespace tamp::jit::emit {
namespace {

int width_of(Kind kind) { return kind == Kind::Int ? 32 : 64; }
uint64_t magnitude(int64_t value) { return value < 0 ? java::bits(java::neg(value)) : java::bits(value); }

InstId for_kind(Kind kind, InstId for_float, InstId for_double) {
  return kind == Kind::Float ? for_float : for_double;
}

void keep_low_bits(Assembler& as, const Gp& value, int bits) {
  if (bits < INT32_WIDTH) {
    as.and_(value, (uint64_t{1} << bits) - 1);
  } else {
    as.shl(value, INT64_WIDTH - bits);
    as.shr(value, INT64_WIDTH - bits);
  }
}

// A shift rounds down and Java rounds towards zero, so a negative dividend first gets |divisor| - 1 added.
void divide_by_power_of_two(Assembler& as, const ConstantDivision& division, Reg result) {
  const int width = width_of(division.kind);
  const int bits = std::countr_zero(magnitude(division.divisor));
  const Gp value = gp(result, division.kind);
  const Gp bias = gp(kR11, division.kind);
  if (!division.non_negative) {
    as.mov(bias, value);
    if (bits > 1) as.sar(bias, width - 1);
    as.shr(bias, width - bits);
    as.add(value, bias);
  }
  if (division.wanted == DivisionResult::Remainder) {
    keep_low_bits(as, value, bits);
    if (!division.non_negative) as.sub(value, bias);
  } else {
    as.sar(value, bits);
    if (division.divisor < 0) as.neg(value);
  }
}

// Gives the register that holds the quotient. It may spoil `result`, but keeps the dividend's own bits.
Reg multiply_by_reciprocal(Assembler& as, const ConstantDivision& division, Reg result, Reg dividend) {
  const Kind kind = division.kind;
  const int sign_bit = width_of(kind) - 1;
  const auto [reciprocal, log] = division.reciprocal();
  const Reg quotient = kind == Kind::Long ? kRdx : kR11;
  if (kind == Kind::Long) {
    CHECK(dividend != kRax && dividend != kRdx);
    as.mov(x86::rax, reciprocal);
    as.imul(gp64(dividend));
    as.add(x86::rdx, gp64(dividend));  // the reciprocal's top bit was taken for a sign
    as.sar(x86::rdx, log - 1);
  } else {
    if (!division.non_negative) as.movsxd(gp64(result), gp32(dividend));
    as.mov(kScratch32, reciprocal);
    as.imul(kScratch, gp64(division.non_negative ? dividend : result));
    as.sar(kScratch, sign_bit + log);
  }
  if (!division.non_negative) {
    as.bt(gp(dividend, kind), sign_bit);
    as.adc(gp(quotient, kind), 0);
  }
  return quotient;
}

}  // namespace

void divide(Assembler& as, Kind kind, Reg divisor) {
  const Label by_minus_one = as.new_label();
  const Label done = as.new_label();
  as.cmp(gp(divisor, kind), -1);
  as.je(by_minus_one);
  as.emit(kind == Kind::Int ? Inst::kIdCdq : Inst::kIdCqo);
  as.idiv(gp(divisor, kind));
  as.bind(done);
  const ColdPath cold(as, by_minus_one);  // idiv would trap on MIN_VALUE / -1
  as.neg(gp(kRax, kind));
  as.move_immediate(kRdx, 0);
  as.jmp(done);
}

bool ConstantDivision::is_possible() const {
  return magnitude(divisor) > 1 && magnitude(divisor) < uint64_t{1} << (width_of(kind) - 1);
}

ConstantDivision::Reciprocal ConstantDivision::reciprocal() const {
  const int log = static_cast<int>(std::bit_width(magnitude(divisor)));
  const __uint128_t scale = static_cast<__uint128_t>(1) << (width_of(kind) - 1 + log);
  return {static_cast<uint64_t>(scale / magnitude(divisor) + 1), log};
}

bool ConstantDivision::changes_rax_and_rdx() const {
  return kind == Kind::Long && !std::has_single_bit(magnitude(divisor));
}

void divide_by_constant(Assembler& as, const ConstantDivision& division, Reg result, Reg dividend) {
  CHECK(division.is_possible());
  const Kind kind = division.kind;
  const auto size = static_cast<int64_t>(magnitude(division.divisor));
  if (std::has_single_bit(magnitude(size))) {
    as.move(result, dividend);
    return divide_by_power_of_two(as, division, result);
  }
  const Reg quotient = multiply_by_reciprocal(as, division, result, dividend);
  if (division.wanted == DivisionResult::Quotient) {
    if (division.divisor < 0) as.neg(gp(quotient, kind));
    if (result != quotient) as.mov(gp(result, kind), gp(quotient, kind));
    return;
  }
  if (size <= INT32_MAX) {
    as.imul(gp(quotient, kind), gp(quotient, kind), -size);
  } else {
    as.mov(kScratch, -size);
    as.imul(gp64(quotient), kScratch);
  }
  as.lea(gp(result, kind), x86::ptr(gp64(quotient), gp64(dividend)));
}

// The hardware gives MIN_VALUE for NaN and for anything out of range, and only MIN_VALUE - 1 overflows.
void truncate(Emitter& e, Kind to, Reg result, Kind from, Reg source) {
  Assembler& as = e.as;
  const Label slow = as.new_label();
  const Label done = as.new_label();
  as.emit(for_kind(from, Inst::kIdCvttss2si, Inst::kIdCvttsd2si), gp(result, to), xmm(source));
  as.cmp(gp(result, to), 1);
  as.jo(slow);
  as.bind(done);
  const ColdPath cold(as, slow);
  if (from == Kind::Float && to == Kind::Int)
    e.call_runtime<runtime::truncate<jfloat, jint>>(source);
  else if (from == Kind::Float)
    e.call_runtime<runtime::truncate<jfloat, jlong>>(source);
  else if (to == Kind::Int)
    e.call_runtime<runtime::truncate<jdouble, jint>>(source);
  else
    e.call_runtime<runtime::truncate<jdouble, jlong>>(source);
  as.move(result, kR11);
  as.jmp(done);
}

void floating_remainder(Emitter& e, Kind kind, Reg result, Reg dividend, Reg divisor) {
  if (kind == Kind::Float)
    e.call_runtime<runtime::remainder<jfloat>>(dividend, divisor);
  else
    e.call_runtime<runtime::remainder<jdouble>>(dividend, divisor);
  e.as.move(result, kR11);
}

// minsd and maxsd are right unless the operands are equal, as 0.0 and -0.0 are, or one is NaN.
void floating_extreme(Assembler& as, Extreme extreme, Kind kind, Reg result, Reg first, Reg second) {
  const bool is_max = extreme == Extreme::Max;
  const InstId compare = for_kind(kind, Inst::kIdUcomiss, Inst::kIdUcomisd);
  const Label special = as.new_label();
  const Label is_nan = as.new_label();
  const Label done = as.new_label();
  if (result == second && result != first) as.move(kXmm15, std::exchange(second, kXmm15));
  as.move(result, first);
  as.emit(compare, xmm(result), xmm(second));
  as.je(special);
  as.emit(is_max ? for_kind(kind, Inst::kIdMaxss, Inst::kIdMaxsd)
                 : for_kind(kind, Inst::kIdMinss, Inst::kIdMinsd),
          xmm(result), xmm(second));
  as.bind(done);

  const ColdPath cold(as, special);
  as.jp(is_nan);
  as.emit(is_max ? Inst::kIdAndps : Inst::kIdOrps, xmm(result), xmm(second));
  as.jmp(done);
  as.bind(is_nan);
  // The first NaN is the result, bit for bit, as it is in the library's bytecode.
  as.emit(compare, xmm(result), xmm(result));
  as.jp(done);
  as.move(result, second);
  as.jmp(done);
}

// ucomisd reports NaN as "below", so the operands go in the order in which that is the right answer.
CondCode compare_floating(Assembler& as, Kind kind, CondCode relation, IfUnordered if_unordered,
                          asmjit::Operand left, asmjit::Operand right) {
  const auto copy_to_scratch = [&](asmjit::Operand& operand) {
    as.emit(operand.isMem() ? for_kind(kind, Inst::kIdMovss, Inst::kIdMovsd) : InstId{Inst::kIdMovaps},
            kScratchXmm, operand);
    operand = kScratchXmm;
  };
  if (relation == CondCode::kEqual || relation == CondCode::kNotEqual) {
    copy_to_scratch(left);
    as.emit(for_kind(kind, Inst::kIdCmpss, Inst::kIdCmpsd), left, right, Imm(x86::CmpImm::kEQ));
    as.movd(kScratch32, kScratchXmm);
    as.test(kScratch32, kScratch32);
    return x86::negateCond(relation);
  }
  if (if_unordered == IfUnordered::Greater) {
    std::swap(left, right);
    relation = x86::reverseCond(relation);
  }
  if (left.isMem()) copy_to_scratch(left);
  as.emit(for_kind(kind, Inst::kIdUcomiss, Inst::kIdUcomisd), left, right);
  switch (relation) {
    case CondCode::kSignedLT: return CondCode::kUnsignedLT;
    case CondCode::kSignedLE: return CondCode::kUnsignedLE;
    case CondCode::kSignedGT: return CondCode::kUnsignedGT;
    default: return CondCode::kUnsignedGE;
  }
}

// "Less" is the mirror image of "greater". For floating point, the order of the operands has put NaN on the
// right side of both.
void three_way_result(Assembler& as, Reg result, CondCode greater) {
  as.set(greater, gp32(result).r8());
  as.set(x86::reverseCond(greater), kScratch.r8());
  as.sub(gp32(result).r8(), kScratch.r8());
  as.movsx(gp32(result), gp32(result).r8());
}

}  // namespace tamp::jit::emit
