// The arithmetic that x86 does differently from Java, or slowly. None of it is a safepoint.
// Invariant: a register that holds an int or a float has zeros in bits 32 to 63, as a Slot has.
#pragma once

#include "jit/x64/emitter.h"

namespace tamp::jit::emit {

// Divides rax by a divisor that is not zero, and is in neither rax nor rdx. The quotient is in rax and the
// remainder in rdx.
void divide(Assembler& as, Kind kind, Reg divisor);

enum class DivisionResult : uint8_t { Quotient, Remainder };

struct ConstantDivision {
  Kind kind;
  DivisionResult wanted;
  int64_t divisor;
  bool non_negative;  // the dividend

  // 2^(width - 1 + log) / |divisor|, rounded up, for a divisor that is no power of two (Granlund and
  // Montgomery, "Division by Invariant Integers using Multiplication", section 5). Its top bit is set.
  struct Reciprocal {
    uint64_t factor;
    int log;
  };

  Reciprocal reciprocal() const;
  // It is not for 0, 1, -1 and the lowest value.
  bool is_possible() const;
  // Then the dividend must be in neither, though the result may.
  bool changes_rax_and_rdx() const;
};
// By shifts or a multiplication. `result` may be `dividend`.
void divide_by_constant(Assembler& as, const ConstantDivision& division, Reg result, Reg dividend);

// f2i, f2l, d2i and d2l.
void truncate(Emitter& e, Kind to, Reg result, Kind from, Reg source);

// In these, `result` may be either operand.
void floating_remainder(Emitter& e, Kind kind, Reg result, Reg dividend, Reg divisor);
enum class Extreme : uint8_t { Min, Max };
void floating_extreme(Assembler& as, Extreme extreme, Kind kind, Reg result, Reg first, Reg second);

// How a comparison takes NaN: as fcmpl does, or as fcmpg.
enum class IfUnordered : uint8_t { Less, Greater };
// Gives the condition that then says whether `left` stands in a relation to `right`. The relation is kEqual,
// kNotEqual or a signed one. Each operand is an XMM register or memory.
CondCode compare_floating(Assembler& as, Kind kind, CondCode relation, IfUnordered if_unordered,
                          asmjit::Operand left, asmjit::Operand right);
// Gives -1, 0 or 1 from the flags. `greater` is kSignedGT, or what `compare_floating` has made of that.
void three_way_result(Assembler& as, Reg result, CondCode greater);

}  // namespace tamp::jit::emit
