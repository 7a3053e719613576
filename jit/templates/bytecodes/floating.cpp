// Templates for float and double arithmetic, in SSE2.
// Invariant: bits 32 to 63 of a register that holds a float are zero, as in a Slot.

#include "jit/templates/bytecodes/templates.h"

namespace tamp::jit::templates {
namespace {

uint64_t sign_bit(Kind kind) { return uint64_t{1} << (kind == Kind::Float ? 31 : 63); }

void mask_bits(Context& c, InstId instruction, uint64_t mask) {
  const Kind kind = c.frame.top()->kind;
  const Reg result = c.frame.writable(c.frame.top());
  c.as.emit(instruction, xmm(result), c.as.constant(mask));
  c.frame.replace(1, kind, result);
}

}  // namespace

void floating_binary(Context& c, InstId for_float, InstId for_double) {
  Value* left = c.frame.top(1);
  Value* right = c.frame.top();
  const Kind kind = left->kind;
  const bool commutes = for_double == Inst::kIdAddsd || for_double == Inst::kIdMulsd;
  if (commutes && !c.frame.is_last_use(left) && c.frame.is_last_use(right)) std::swap(left, right);
  const asmjit::Operand second = c.frame.register_or_memory(right);
  const Reg result = c.frame.writable(left);
  c.as.emit(kind == Kind::Float ? for_float : for_double, xmm(result), second);
  c.frame.replace(2, kind, result);
}

void floating_negate(Context& c) { mask_bits(c, Inst::kIdXorps, sign_bit(c.frame.top()->kind)); }

void floating_abs(Context& c) { mask_bits(c, Inst::kIdAndps, sign_bit(c.frame.top()->kind) - 1); }

void floating_remainder(Context& c) {
  const Kind kind = c.frame.top()->kind;
  const Reg divisor = c.frame.load(c.frame.top());
  const Reg result = c.frame.writable(c.frame.top(1));
  emit::floating_remainder(c, kind, result, result, divisor);
  c.frame.replace(2, kind, result);
}

void convert_to_floating(Context& c, Kind to) {
  const bool from_floating = c.frame.top()->is_floating();
  const asmjit::Operand source = c.frame.register_or_memory(c.frame.top());
  const Reg result = c.frame.temporary(to);
  c.as.move_immediate(result, 0);  // the conversion keeps the upper bits, and would wait for them
  if (to == Kind::Float)
    c.as.emit(from_floating ? Inst::kIdCvtsd2ss : Inst::kIdCvtsi2ss, xmm(result), source);
  else
    c.as.emit(from_floating ? Inst::kIdCvtss2sd : Inst::kIdCvtsi2sd, xmm(result), source);
  c.frame.replace(1, to, result);
}

void truncate_to_integer(Context& c, Kind to) {
  Value* value = c.frame.top();
  const Reg source = c.frame.load(value);
  const Reg result = c.frame.temporary();
  emit::truncate(c, to, result, value->kind, source);
  c.frame.replace(1, to, result);
}

}  // namespace tamp::jit::templates
