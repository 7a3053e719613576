// Decodes instructions. The code must be well formed: verified, or from the boot loader.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/base/java_types.h"
#include "runtime/classfile/opcodes.h"

namespace tamp {

using Bytes = std::span<const uint8_t>;

constexpr uint16_t read_u2(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr uint32_t read_u4(const uint8_t* at) { return uint32_t{read_u2(at)} << 16 | read_u2(at + 2); }

// One instruction in its general form: `iload_1` and `wide iload 1` decode as `iload`, every int constant as
// `sipush`, all three `ldc` forms as `ldc`, and `goto_w` and `jsr_w` as `goto` and `jsr`.
struct Bytecode {
  Op op;
  int bci;
  int next_bci;
  int operand;  // local, constant pool index, int constant, branch target (a bci) or newarray's type code
  int second;   // iinc's increment, multianewarray's dimensions

  bool loads_local() const { return is_between(op, Op::iload, Op::aload); }
  bool stores_local() const { return is_between(op, Op::istore, Op::astore); }
  bool is_call() const { return is_between(op, Op::invokevirtual, Op::invokedynamic); }
  bool names_constant() const {
    return op == Op::ldc || is_between(op, Op::getstatic, Op::new_) || op == Op::anewarray ||
           is_between(op, Op::checkcast, Op:: instanceof) || op == Op::multianewarray;
  }
  // The kind of the local that a load or store names.
  Kind local_kind() const { return static_cast<Kind>(op - (loads_local() ? Op::iload : Op::istore)); }
  Flow flow() const { return info(op).flow; }
};

Bytecode decode(Bytes code, int bci);

// The element type of an array load or store. `baload` and `bastore` answer Byte, and serve boolean arrays
// too.
Type array_access_type(Op op);
// The element type that newarray's operand stands for.
Type new_array_type(int type_code);

// The cases of a tableswitch or lookupswitch, in order of their keys.
class SwitchTable {
 public:
  SwitchTable(Bytes code, int bci);

  int size() const { return size_; }
  jint key(int index) const { return dense_ ? word(1) + index : word(2 + 2 * index); }
  int target(int index) const { return target_in(dense_ ? 3 + index : 3 + 2 * index); }
  int default_target() const { return target_in(0); }
  int next_bci() const { return first_word_ + 4 * (dense_ ? 3 + size_ : 2 + 2 * size_); }

 private:
  jint word(int index) const { return static_cast<jint>(read_u4(&code_[first_word_ + 4 * index])); }
  int target_in(int index) const { return static_cast<int>(jlong{bci_} + word(index)); }  // any offset

  Bytes code_;
  int bci_;
  int first_word_;
  bool dense_;
  int size_;
};

// A row of a method's exception table (JVMS 4.7.3). It covers [start, end).
struct ExceptionHandler {
  uint16_t start;
  uint16_t end;
  uint16_t target;
  uint16_t catch_type;  // constant pool index; 0 catches everything

  bool covers(int bci) const { return bci >= start && bci < end; }
};

}  // namespace tamp
