// Templates for int and long arithmetic.
// Invariant: a register that holds an int has zeros in its upper half, so it can serve as an index.

#include <algorithm>
#include <bit>

#include "jit/templates/bytecodes/templates.h"
#include "runtime/base/arithmetic.h"

namespace tamp::jit::templates {
namespace {

// For iadd to lxor but the negations. The caller has ruled out a zero divisor.
template <typename T>
Slot fold(Op op, T a, T b) {
  switch (op) {
    case Op::iadd:
    case Op::ladd: return Slot::of(java::add(a, b));
    case Op::isub:
    case Op::lsub: return Slot::of(java::sub(a, b));
    case Op::imul:
    case Op::lmul: return Slot::of(java::mul(a, b));
    case Op::idiv:
    case Op::ldiv: return Slot::of(java::div(a, b));
    case Op::irem:
    case Op::lrem: return Slot::of(java::rem(a, b));
    case Op::ishl:
    case Op::lshl: return Slot::of(java::shl(a, static_cast<jint>(b)));
    case Op::ishr:
    case Op::lshr: return Slot::of(java::shr(a, static_cast<jint>(b)));
    case Op::iushr:
    case Op::lushr: return Slot::of(java::ushr(a, static_cast<jint>(b)));
    case Op::iand:
    case Op::land: return Slot::of<T>(a & b);
    case Op::ior:
    case Op::lor: return Slot::of<T>(a | b);
    case Op::ixor:
    case Op::lxor: return Slot::of<T>(a ^ b);
    default: UNREACHABLE();
  }
}

int width_of(Kind kind) { return kind == Kind::Int ? 32 : 64; }

// The largest unsigned result of an int operation, given those of its operands.
uint32_t max_of_result(InstId instruction, uint64_t left, uint64_t right) {
  switch (instruction) {
    case Inst::kIdAdd: return std::min<uint64_t>(left + right, UINT32_MAX);
    case Inst::kIdAnd: return std::min(left, right);
    case Inst::kIdOr:
    case Inst::kIdXor: return std::bit_ceil(std::max(left, right) + 1) - 1;
    default: return UINT32_MAX;
  }
}

// Says whether both operands were constants.
bool fold_integers(Context& c) {
  const Value* left = c.frame.top(1);
  const Value* right = c.frame.top();
  if (!left->is_constant || !right->is_constant) return false;
  const Op op = c.bytecode().op;
  const Slot result = left->kind == Kind::Int ? fold<jint>(op, left->integer(), right->integer())
                                              : fold<jlong>(op, left->integer(), right->integer());
  c.frame.replace(2, c.frame.constant(left->kind, result.bits));
  return true;
}

void shift_by_constant_or_cl(Context& c, InstId instruction) {
  Value* value = c.frame.top(1);
  const Value* count = c.frame.top();
  const Kind kind = value->kind;
  if (!count->is_constant) {
    c.frame.claim(kRcx);
    c.frame.copy_to(kRcx, count);
    const Reg result = c.frame.writable(value);
    c.as.emit(instruction, gp(result, kind), x86::cl);
    c.frame.replace(2, kind, result);
    return;
  }
  const int bits = static_cast<int>(count->bits) & (width_of(kind) - 1);
  const bool shrinks =
      instruction == Inst::kIdShr || (instruction == Inst::kIdSar && value->facts->is_non_negative());
  const Facts* facts =
      shrinks && kind == Kind::Int ? arena().create(Facts{.max = value->facts->max >> bits}) : &kNoFacts;
  const Reg result = c.frame.writable(value);
  c.as.emit(instruction, gp(result, kind), bits);
  c.frame.replace(2, kind, result, facts);
}

const Facts* facts_after(const emit::ConstantDivision& division, const Facts& dividend) {
  if (!division.non_negative) return &kNoFacts;
  if (division.wanted == emit::DivisionResult::Remainder)
    return arena().create(Facts{.max = static_cast<uint32_t>(std::abs(division.divisor) - 1)});
  return division.divisor > 0 ? arena().create(Facts{.max = dividend.max}) : &kNoFacts;
}

void divide_by_constant(Context& c, const emit::ConstantDivision& division) {
  Value* dividend = c.frame.top(1);
  if (division.changes_rax_and_rdx()) {
    c.frame.claim(kRax);
    c.frame.claim(kRdx);
  }
  const Reg source = c.frame.load(dividend);
  const Reg result = division.changes_rax_and_rdx() ? kRdx : c.frame.overwritable(dividend);
  emit::divide_by_constant(c.as, division, result, source);
  c.frame.replace(2, division.kind, result, facts_after(division, *dividend->facts));
}

}  // namespace

void integer_binary(Context& c, InstId instruction) {
  if (fold_integers(c)) return;
  Value* left = c.frame.top(1);
  Value* right = c.frame.top();
  const Kind kind = left->kind;
  if (instruction == Inst::kIdSub && right->is_constant) {  // an addition may become a lea
    instruction = Inst::kIdAdd;
    right = c.frame.constant(
        kind, kind == Kind::Int ? Slot::of(java::neg<jint>(right->integer())).bits : 0 - right->bits);
  }
  const bool commutes = instruction != Inst::kIdSub;
  if (commutes && (left->is_constant || (!c.frame.is_last_use(left) && c.frame.is_last_use(right))))
    std::swap(left, right);
  if (right->is_zero() && instruction != Inst::kIdAnd) return c.frame.replace(2, left);

  const Facts* facts =
      arena().create(Facts{.max = max_of_result(instruction, left->facts->max, right->facts->max)});
  const asmjit::Operand second = c.frame.operand(right);
  if (instruction == Inst::kIdAdd && left->place.in_register() && !c.frame.is_last_use(left) &&
      !second.isMem()) {
    const Gp first = gp64(c.frame.load(left));
    const Reg sum = c.frame.temporary();
    c.as.lea(gp(sum, kind), second.isImm() ? x86::ptr(first, static_cast<int32_t>(right->integer()))
                                           : x86::ptr(first, second.as<Gp>().r64()));
    c.frame.replace(2, kind, sum, facts);
    return;
  }
  const Reg result = c.frame.writable(left);
  c.as.emit(instruction, gp(result, kind), second);
  c.frame.replace(2, kind, result, facts);
}

void integer_multiply(Context& c) {
  if (fold_integers(c)) return;
  Value* left = c.frame.top(1);
  Value* right = c.frame.top();
  const Kind kind = left->kind;
  if (left->is_constant || (!right->is_constant && c.frame.is_last_use(right))) std::swap(left, right);
  const asmjit::Operand second = c.frame.operand(right);
  const Reg result = c.frame.writable(left);
  const Gp product = gp(result, kind);
  const uint64_t factor = second.isImm() ? right->bits : 0;
  if (std::has_single_bit(factor))
    c.as.shl(product, std::countr_zero(factor));
  else if (factor == 3 || factor == 5 || factor == 9)
    c.as.lea(product, x86::ptr(gp64(result), gp64(result), std::countr_zero(factor - 1)));
  else if (second.isImm())
    c.as.imul(product, product, right->integer());
  else
    c.as.emit(Inst::kIdImul, product, second);
  c.frame.replace(2, kind, result);
}

void integer_negate(Context& c) {
  const Kind kind = c.frame.top()->kind;
  const Reg result = c.frame.writable(c.frame.top());
  c.as.neg(gp(result, kind));
  c.frame.replace(1, kind, result);
}

// x86 masks the count just as Java does.
void shift(Context& c, InstId instruction, InstId flagless_form) {
  if (fold_integers(c)) return;
  Value* value = c.frame.top(1);
  Value* count = c.frame.top();
  if (count->is_constant || !cpu().hasBMI2()) return shift_by_constant_or_cl(c, instruction);
  const Kind kind = value->kind;
  const Reg by = c.frame.load(count);
  const Reg source = c.frame.load(value);
  const Reg result = c.frame.overwritable(value);
  c.as.emit(flagless_form, gp(result, kind), gp(source, kind), gp(by, kind));
  c.frame.replace(2, kind, result);
}

void rotate(Context& c, InstId instruction) { shift_by_constant_or_cl(c, instruction); }

void divide(Context& c, emit::DivisionResult wanted) {
  const Value* dividend = c.frame.top(1);
  Value* divisor = c.frame.top();
  const Kind kind = dividend->kind;
  if (divisor->is_constant && !divisor->is_zero()) {
    if (fold_integers(c)) return;
    const emit::ConstantDivision division{kind, wanted, divisor->integer(),
                                          kind == Kind::Int && dividend->facts->is_non_negative()};
    if (division.is_possible() && allows(Optimization::ConstantDivision))
      return divide_by_constant(c, division);
  }
  c.frame.claim(kRax);
  c.frame.claim(kRdx);
  const Reg by = c.frame.load(divisor);
  c.as.test(gp(by, kind), gp(by, kind));
  c.as.jz(c.cold_throw<runtime::division_by_zero>());
  c.frame.copy_to(kRax, dividend);
  emit::divide(c.as, kind, by);
  c.frame.replace(2, kind, wanted == emit::DivisionResult::Quotient ? kRax : kRdx);
}

void increment_local(Context& c) {
  const int slot = c.scope().first_local + c.bytecode().operand;
  Value* value = c.frame.at(slot);
  const jint step = c.bytecode().second;
  if (c.scope().graph.ends_local[c.bytecode().bci]) return c.frame.set(slot, nullptr);
  if (value->is_constant)
    return c.frame.set(slot, c.frame.int_constant(java::add<jint>(value->integer(), step)));
  const Facts* facts =
      arena().create(Facts{.max = max_of_result(Inst::kIdAdd, value->facts->max, java::bits(step))});
  const Reg result = c.frame.writable(value);
  c.as.add(gp32(result), step);
  c.frame.set(slot, nullptr);
  c.frame.set(slot, c.frame.define(Kind::Int, {.reg = result}, facts));
}

void convert_integer(Context& c, Kind to) {
  Value* value = c.frame.top();
  if (value->is_constant) {
    return c.frame.replace(1, to == Kind::Int ? c.frame.int_constant(static_cast<jint>(value->bits))
                                              : c.frame.constant(to, value->integer()));
  }
  const Gp source = gp32(c.frame.load(value));
  const Reg result = c.frame.overwritable(value);
  if (to == Kind::Int)
    c.as.mov(gp32(result), source);
  else
    c.as.movsxd(gp64(result), source);
  c.frame.replace(1, to, result);
}

void narrow(Context& c, Type type) {
  Value* value = c.frame.top();
  if (value->is_constant)
    return c.frame.replace(1, c.frame.int_constant(java::narrow(static_cast<jint>(value->bits), type)));
  const auto max = static_cast<jint>(value->facts->max);
  if (type == Type::Int || type == value->facts->fits || (max >= 0 && java::narrow(max, type) == max)) return;
  const Reg result = c.frame.writable(value);
  const Gp whole = gp32(result);
  if (type == Type::Boolean)
    c.as.and_(whole, 1);
  else if (type == Type::Byte)
    c.as.movsx(whole, whole.r8());
  else if (type == Type::Char)
    c.as.movzx(whole, whole.r16());
  else
    c.as.movsx(whole, whole.r16());
  c.frame.replace(1, Kind::Int, result, facts_of(type));
}

}  // namespace tamp::jit::templates
