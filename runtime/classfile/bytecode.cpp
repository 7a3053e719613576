#include "runtime/classfile/bytecode.h"

namespace tamp {
namespace {

Bytecode decode_as_written(Bytes code, int bci) {
  const uint8_t* operand = code.data() + bci + 1;
  const auto op = static_cast<Op>(code[bci]);
  switch (info(op).operand) {
    case Operand::None: return {op, bci, bci + 1, 0, 0};
    case Operand::Byte: return {op, bci, bci + 2, static_cast<jbyte>(operand[0]), 0};
    case Operand::Short: return {op, bci, bci + 3, static_cast<jshort>(read_u2(operand)), 0};
    case Operand::Local:
    case Operand::Pool1: return {op, bci, bci + 2, operand[0], 0};
    case Operand::Increment: return {op, bci, bci + 3, operand[0], static_cast<jbyte>(operand[1])};
    case Operand::Pool2: return {op, bci, bci + 3, read_u2(operand), 0};
    case Operand::Pool3: return {op, bci, bci + 4, read_u2(operand), operand[2]};
    case Operand::Pool4: return {op, bci, bci + 5, read_u2(operand), 0};
    case Operand::Offset2: return {op, bci, bci + 3, bci + static_cast<jshort>(read_u2(operand)), 0};
    case Operand::Offset4: return {op, bci, bci + 5, bci + static_cast<jint>(read_u4(operand)), 0};
    case Operand::Table: return {op, bci, SwitchTable(code, bci).next_bci(), 0, 0};
    case Operand::Wide: break;
  }
  const auto widened = static_cast<Op>(operand[0]);
  if (widened != Op::iinc) return {widened, bci, bci + 4, read_u2(operand + 1), 0};
  return {widened, bci, bci + 6, read_u2(operand + 1), static_cast<jshort>(read_u2(operand + 3))};
}

}  // namespace

Bytecode decode(Bytes code, int bci) {
  constexpr int kShortForms = 4;  // iload_0 to iload_3
  Bytecode bytecode = decode_as_written(code, bci);
  const Op op = bytecode.op;
  if (is_between(op, Op::iload_0, Op::aload_3)) {
    bytecode.op = Op::iload + (op - Op::iload_0) / kShortForms;
    bytecode.operand = (op - Op::iload_0) % kShortForms;
  } else if (is_between(op, Op::istore_0, Op::astore_3)) {
    bytecode.op = Op::istore + (op - Op::istore_0) / kShortForms;
    bytecode.operand = (op - Op::istore_0) % kShortForms;
  } else if (is_between(op, Op::iconst_m1, Op::iconst_5)) {
    bytecode.op = Op::sipush;
    bytecode.operand = op - Op::iconst_0;
  } else if (op == Op::bipush) {
    bytecode.op = Op::sipush;
  } else if (op == Op::ldc_w || op == Op::ldc2_w) {
    bytecode.op = Op::ldc;
  } else if (op == Op::goto_w) {
    bytecode.op = Op::goto_;
  } else if (op == Op::jsr_w) {
    bytecode.op = Op::jsr;
  }
  return bytecode;
}

Type array_access_type(Op op) {
  return type_of("IJFDLBCS"[op - (op < Op::iastore ? Op::iaload : Op::iastore)]);
}

Type new_array_type(int type_code) {
  constexpr int kFirstTypeCode = 4;  // JVMS 6.5, newarray
  return type_of("ZCFDBSIJ"[type_code - kFirstTypeCode]);
}

SwitchTable::SwitchTable(Bytes code, int bci)
    : code_(code),
      bci_(bci),
      first_word_(static_cast<int>(align_up(bci + 1, 4))),
      dense_(static_cast<Op>(code[bci]) == Op::tableswitch),
      size_(dense_ ? word(2) - word(1) + 1 : word(1)) {}

}  // namespace tamp
