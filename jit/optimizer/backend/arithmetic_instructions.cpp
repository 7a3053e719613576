// Invariant: a register that holds an int or a float has zeros in bits 32 to 63, as a Slot has.
#include <bit>

#include "jit/optimizer/backend/instructions.h"
#include "jit/optimizer/graph/inference.h"
#include "jit/x64/emit/arithmetic.h"
#include "runtime/base/options.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// The one that the result should overwrite comes first.
std::pair<Node*, Node*> commuted(const Registers& r, const Node& node) {
  if (node.left()->is_fused) return {node.right(), node.left()};
  const bool is_right_wanted = r.wanted_register(node) != kNoRegister &&
                               r.allocation().register_of(*node.right()) == r.wanted_register(node);
  const bool swaps = r.is_expendable(*node.right()) && (!r.is_expendable(*node.left()) || is_right_wanted);
  return swaps || (node.left()->is_constant() && !node.right()->is_fused)
             ? std::pair(node.right(), node.left())
             : std::pair(node.left(), node.right());
}

// --- Integers ---

void binary(Context& c, InstId instruction, std::pair<Node*, Node*> operands) {
  const asmjit::Operand second = any_operand(c, operands.second);
  c.as.emit(instruction, gp(c.registers.define_as_copy(*c.node, operands.first), c.node->kind), second);
}

void add(Context& c, std::pair<Node*, Node*> operands) {
  Registers& r = c.registers;
  const auto [left, right] = operands;
  const asmjit::Operand second = any_operand(c, right);
  if (second.isMem() || r.allocation().register_of(*left) == kNoRegister)
    return binary(c, Inst::kIdAdd, {left, right});
  const Reg first = r.use(left);
  const Reg sum = r.define_late(*c.node);
  const Gp result = gp(sum, c.node->kind);
  if (sum == first)
    c.as.emit(Inst::kIdAdd, result, second);
  else if (second.isImm())
    c.as.lea(result, x86::ptr(gp64(first), static_cast<int32_t>(right->integer())));
  else
    c.as.lea(result, x86::ptr(gp64(first), second.as<Gp>().r64()));
}

void multiply(Context& c) {
  Registers& r = c.registers;
  const auto [left, right] = commuted(r, *c.node);
  if (!right->is_constant() || right->integer() != static_cast<jint>(right->bits))
    return binary(c, Inst::kIdImul, {left, right});
  const int64_t factor = right->integer();
  const Gp source = r.use_gp(left);
  const Gp result = gp(r.define_late(*c.node), c.node->kind);
  if (factor == 3 || factor == 5 || factor == 9) {
    c.as.lea(result,
             x86::ptr(source.r64(), source.r64(), std::countr_zero(static_cast<uint64_t>(factor - 1))));
  } else {
    c.as.imul(result, source, factor);
  }
}

void divide(Context& c) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  const emit::ConstantDivision division{
      node.kind, node.is(Divide) ? emit::DivisionResult::Quotient : emit::DivisionResult::Remainder,
      node.right()->is_constant() ? node.right()->integer() : 0, node.bits != 0};
  const bool is_by_constant = division.is_possible() && options.jit.allows(Optimization::ConstantDivision);
  if (is_by_constant && !division.changes_rax_and_rdx()) {
    const Reg dividend = r.use(node.left());
    return emit::divide_by_constant(c.as, division, r.define_late(node), dividend);
  }
  r.claim(kRax);
  r.claim(kRdx);
  if (is_by_constant) {
    r.define_in(kRdx);
    return emit::divide_by_constant(c.as, division, kRdx, r.use(node.left()));
  }
  const Reg divisor = r.use(node.right());
  r.copy_to(kRax, *node.left());
  emit::divide(c.as, node.kind, divisor);
  r.define_in(node.is(Divide) ? kRax : kRdx);
}

// x86 masks the count just as Java does.
void shift(Context& c, InstId instruction, InstId flagless_form) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  const Kind kind = node.kind;
  if (node.right()->is_constant()) {
    const int count = static_cast<int>(node.right()->bits) & (width_of(kind) - 1);
    if (node.is(ShiftLeft) && count == 1) return add(c, {node.left(), node.left()});
    c.as.emit(instruction, gp(r.define_as_copy(node, node.left()), kind), count);
  } else if (flagless_form != Inst::kIdNone && cpu().hasBMI2()) {
    const Gp count = gp(r.use(node.right()), kind);
    const asmjit::Operand source = r.register_or_memory(node.left());
    c.as.emit(flagless_form, gp(r.define_late(node), kind), source, count);
  } else {
    r.claim(kRcx);
    r.copy_to(kRcx, *node.right());
    c.as.emit(instruction, gp(r.define_as_copy(node, node.left()), kind), x86::cl);
  }
}

void extreme(Context& c, CondCode takes_second) {
  const auto [left, right] = commuted(c.registers, *c.node);
  const Gp second = c.registers.use_gp(right);
  const Gp result = gp(c.registers.define_as_copy(*c.node, left), c.node->kind);
  c.as.cmp(result, second);
  c.as.cmov(takes_second, result, second);
}

void multiply_high(Context& c) {
  Registers& r = c.registers;
  r.claim(kRax);
  r.claim(kRdx);
  const Gp factor = r.use_gp(c.node->right());
  r.copy_to(kRax, *c.node->left());
  c.as.imul(factor);
  r.define_in(kRdx);
}

Gp in_place(Context& c) {
  return gp(c.registers.define_as_copy(*c.node, c.node->left()), c.node->left()->kind);
}

// Some processors make these wait for the old content of their result's register, so that is the operand.
void scan_bits(Context& c, InstId instruction) {
  const Gp value = in_place(c);
  c.as.emit(instruction, value, value);
}

void combine_bits(Context& c, InstId instruction) {
  const Kind kind = c.node->kind;
  const Reg value = c.registers.use(c.node->left()), mask = c.registers.use(c.node->right());
  c.as.emit(instruction, gp(c.registers.define_late(*c.node), kind), gp(value, kind), gp(mask, kind));
}

void convert_half(Context& c) {
  const Reg source = c.registers.use(c.node->left());
  const Reg result = c.registers.define_late(*c.node);
  if (c.node->is(FromHalf)) {
    c.as.vmovd(xmm(result), gp32(source));
    return static_cast<void>(c.as.vcvtph2ps(xmm(result), xmm(result)));
  }
  c.as.vcvtps2ph(xmm(kXmm15), xmm(source), x86::RoundImm::kNearest);
  c.as.vmovd(gp32(result), xmm(kXmm15));
  c.as.movsx(gp32(result), gp32(result).r16());
}

void absolute(Context& c) {
  const Gp value = in_place(c);
  const Gp original = gp(kR11, c.node->kind);
  c.as.mov(original, value);
  c.as.neg(value);
  c.as.cmovs(value, original);
}

// --- Floating point ---

struct FloatingForms {
  InstId for_float, for_double, avx_for_float, avx_for_double;
};

void floating_binary(Context& c, const FloatingForms& forms, std::pair<Node*, Node*> operands) {
  Registers& r = c.registers;
  const bool is_float = c.node->kind == Kind::Float;
  const asmjit::Operand second = any_operand(c, operands.second);
  if (cpu().hasAVX()) {
    const Xmm first = xmm(r.use(operands.first));
    c.as.emit(is_float ? forms.avx_for_float : forms.avx_for_double, xmm(r.define_late(*c.node)), first,
              second);
  } else {
    c.as.emit(is_float ? forms.for_float : forms.for_double, xmm(r.define_as_copy(*c.node, operands.first)),
              second);
  }
}

Xmm floating_in_place(Context& c) { return xmm(c.registers.define_as_copy(*c.node, c.node->left())); }

void round(Context& c, x86::RoundImm mode) {
  const Xmm value = floating_in_place(c);
  c.as.roundsd(value, value, mode | x86::RoundImm::kSuppress);
}

void fused_multiply_add(Context& c) {
  const Node& node = *c.node;
  const Xmm first = xmm(c.registers.use(node.left()));
  const Xmm second = xmm(c.registers.use(node.right()));
  const Xmm sum = xmm(c.registers.define_as_copy(node, node.inputs[2]));
  c.as.emit(node.kind == Kind::Float ? Inst::kIdVfmadd231ss : Inst::kIdVfmadd231sd, sum, first, second);
}

// a - trunc(a / b) * b, in one rounding, is exact unless the quotient is huge or has been rounded up to the
// next whole number. Then it has the wrong sign, and the C library takes over.
void remainder_by_fma(Context& c) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  constexpr double kExactIntegers = 0x1p53;
  Assembler& as = c.as;
  const Reg dividend = c.registers.use(c.node->left());
  const Reg divisor = c.registers.use(c.node->right());
  const Reg result = c.registers.define(*c.node);
  const Label slow = as.new_label();
  const Label done = as.new_label();
  as.vdivsd(kScratchXmm, xmm(dividend), xmm(divisor));
  as.roundsd(kScratchXmm, kScratchXmm, x86::RoundImm::kTrunc | x86::RoundImm::kSuppress);
  as.movq(kScratch, kScratchXmm);
  as.add(kScratch, kScratch);
  as.cmp(kScratch, as.constant(std::bit_cast<uint64_t>(kExactIntegers) << 1));
  as.jae(slow);
  as.move(result, dividend);
  as.vfnmadd231sd(xmm(result), kScratchXmm, xmm(divisor));
  as.vandps(kScratchXmm, xmm(dividend), as.constant(kSign));
  as.xorps(xmm(result), kScratchXmm);
  as.ucomisd(xmm(result), as.constant(0));
  as.jb(slow);
  as.andps(xmm(result), as.constant(~kSign));
  as.orps(xmm(result), kScratchXmm);
  as.bind(done);
  const ColdPath cold(as, slow);
  emit::floating_remainder(c, Kind::Double, result, dividend, divisor);
  as.jmp(done);
}

void floating_by_emitter(Context& c) {
  const Node& node = *c.node;
  const Reg first = c.registers.use(node.left());
  const Reg second = c.registers.use(node.right());
  const Reg result = c.registers.define_late(node);
  if (node.is(Remainder)) return emit::floating_remainder(c, node.kind, result, first, second);
  emit::floating_extreme(c.as, node.is(Min) ? emit::Extreme::Min : emit::Extreme::Max, node.kind, result,
                         first, second);
}

// --- Conversions ---

void convert_to_floating(Context& c) {
  const Node& node = *c.node;
  const bool from_floating = node.left()->is_floating();
  const asmjit::Operand source = c.registers.register_or_memory(node.left());
  const Reg result = c.registers.define(node);
  c.as.move_immediate(result, 0);  // the conversion keeps the upper bits, and would wait for them
  if (node.kind == Kind::Float)
    c.as.emit(from_floating ? Inst::kIdCvtsd2ss : Inst::kIdCvtsi2ss, xmm(result), source);
  else
    c.as.emit(from_floating ? Inst::kIdCvtss2sd : Inst::kIdCvtsi2sd, xmm(result), source);
}

void narrow(Assembler& as, Type type, const Gp& result, const Gp& source) {
  if (type == Type::Byte) return static_cast<void>(as.movsx(result, source.r8()));
  if (type == Type::Short) return static_cast<void>(as.movsx(result, source.r16()));
  as.movzx(result, source.r16());
  if (type == Type::Boolean) as.and_(result, 1);
}

}  // namespace

void emit_integer_operation(Context& c) {
  const Node& node = *c.node;
  switch (node.op) {
    case Add: return add(c, commuted(c.registers, node));
    case Subtract: return binary(c, Inst::kIdSub, {node.left(), node.right()});
    case Multiply: return multiply(c);
    case Divide:
    case Remainder: return divide(c);
    case Negate: return static_cast<void>(c.as.neg(in_place(c)));
    case And: return binary(c, Inst::kIdAnd, commuted(c.registers, node));
    case Or: return binary(c, Inst::kIdOr, commuted(c.registers, node));
    case Xor: return binary(c, Inst::kIdXor, commuted(c.registers, node));
    case ShiftLeft: return shift(c, Inst::kIdShl, Inst::kIdShlx);
    case ShiftRight: return shift(c, Inst::kIdSar, Inst::kIdSarx);
    case ShiftRightUnsigned: return shift(c, Inst::kIdShr, Inst::kIdShrx);
    case RotateLeft: return shift(c, Inst::kIdRol, Inst::kIdNone);
    case Min: return extreme(c, CondCode::kSignedGT);
    case Max: return extreme(c, CondCode::kSignedLT);
    case Abs: return absolute(c);
    case MultiplyHigh: return multiply_high(c);
    case BitCount: return scan_bits(c, Inst::kIdPopcnt);
    case LeadingZeros: return scan_bits(c, Inst::kIdLzcnt);
    case TrailingZeros: return scan_bits(c, Inst::kIdTzcnt);
    case LowestBit: return scan_bits(c, Inst::kIdBlsi);
    case WithoutLowestBit: return scan_bits(c, Inst::kIdBlsr);
    case AndNot: return combine_bits(c, Inst::kIdAndn);
    case CompressBits: return combine_bits(c, Inst::kIdPext);
    case ExpandBits: return combine_bits(c, Inst::kIdPdep);
    case ReverseBytes: return static_cast<void>(c.as.bswap(in_place(c)));
    default: UNREACHABLE();
  }
}

void emit_floating_operation(Context& c) {
  using namespace Inst;
  const Node& node = *c.node;
  const uint64_t sign = uint64_t{1} << (node.kind == Kind::Float ? 31 : 63);
  switch (node.op) {
    case Add:
      return floating_binary(c, {kIdAddss, kIdAddsd, kIdVaddss, kIdVaddsd}, commuted(c.registers, node));
    case Multiply:
      return floating_binary(c, {kIdMulss, kIdMulsd, kIdVmulss, kIdVmulsd}, commuted(c.registers, node));
    case Subtract:
      return floating_binary(c, {kIdSubss, kIdSubsd, kIdVsubss, kIdVsubsd}, {node.left(), node.right()});
    case Divide:
      return floating_binary(c, {kIdDivss, kIdDivsd, kIdVdivss, kIdVdivsd}, {node.left(), node.right()});
    case Remainder:
      return node.kind == Kind::Double && cpu().hasFMA() ? remainder_by_fma(c) : floating_by_emitter(c);
    case Min:
    case Max: return floating_by_emitter(c);
    case Negate: return static_cast<void>(c.as.xorps(floating_in_place(c), c.as.constant(sign)));
    case Abs: return static_cast<void>(c.as.andps(floating_in_place(c), c.as.constant(sign - 1)));
    case SquareRoot: {
      const Xmm value = floating_in_place(c);
      return static_cast<void>(
          c.as.emit(c.node->kind == Kind::Float ? Inst::kIdSqrtss : Inst::kIdSqrtsd, value, value));
    }
    case Floor: return round(c, x86::RoundImm::kDown);
    case Ceiling: return round(c, x86::RoundImm::kUp);
    case RoundToEven: return round(c, x86::RoundImm::kNearest);
    case FusedMultiplyAdd: return fused_multiply_add(c);
    default: UNREACHABLE();
  }
}

void emit_conversion(Context& c) {
  Registers& r = c.registers;
  const Node& node = *c.node;
  if (node.is(RawBits)) return r.copy_to(r.define(node), *node.left());
  if (node.is(ToHalf) || node.is(FromHalf)) return convert_half(c);
  if (node.is_floating()) return convert_to_floating(c);
  const Reg source = r.use(node.left());
  const Reg result = r.define_late(node);
  if (node.is(Narrow))
    narrow(c.as, node.type, gp32(result), gp32(source));
  else if (node.left()->is_floating())
    emit::truncate(c, node.kind, result, node.left()->kind, source);
  else if (node.kind == Kind::Int || (node.left()->facts.is_non_negative() && result != source))
    c.as.mov(gp32(result), gp32(source));
  else if (!node.left()->facts.is_non_negative())
    c.as.movsxd(gp64(result), gp32(source));
}

}  // namespace tamp::jit::optimizer
