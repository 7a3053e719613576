// Loads and stores of fields and elements, and what else reads an object. x86 keeps loads in order and stores
// in order, so the memory model needs only a fence after a volatile write.
#pragma once

#include "jit/x64/emitter.h"

namespace tamp::jit::emit {

// The access is the first instruction, so it can stand in for a null check. `to` may be part of the address,
// and that may use the scratch register.
void load(Assembler& as, Type type, Reg to, Mem from);
// The same for Unsafe, which takes any byte but zero for true.
void load_raw(Assembler& as, Type type, Reg to, const Mem& from);

// A store comes in two steps, so that the second can stand in for a null check. The first gives the value in
// the form that memory holds. It uses the scratch register for a reference, and for a constant unless
// `is_storable_immediate`. The caller has narrowed a boolean.
asmjit::Operand storable(Assembler& as, Type type, Reg value);
asmjit::Operand storable_constant(Assembler& as, Type type, Slot value);
bool is_storable_immediate(Type type, Slot value);
void store(Assembler& as, Type type, Mem to, const asmjit::Operand& storable_value);

// It follows a bastore into what may be a boolean array, which keeps only the lowest bit (JVMS 6.5).
void trim_if_boolean_array(Assembler& as, Reg array, Mem element);

enum class StoreInto : uint8_t { Field, FieldOrElement };  // only an array has cards
// It comes before the store of a reference, into the object that is the base of `place`. Its first
// instruction reads that at `layout::kLock`. A constant that is among the code's Dependencies needs no
// barrier. It is no safepoint.
void write_barrier(Emitter& e, const Mem& place, StoreInto target);

void full_fence(Assembler& as);

// --- Unsafe's atomics, for an int, a long or a reference. The caller emits the write barrier. ---

// `result` may be `value`, but no part of the address.
void get_and_add(Assembler& as, Kind kind, Reg result, const Mem& place, Reg value);
void get_and_set(Assembler& as, Kind kind, Reg result, const Mem& place, Reg value);
// The expected value comes in rax, which no other operand uses. They leave there the old value, or whether it
// was as expected.
void compare_and_exchange(Assembler& as, Kind kind, const Mem& place, Reg replacement);
void compare_and_set(Assembler& as, Kind kind, const Mem& place, Reg replacement);

// --- In these, `result` differs from the operands ---

// Zero for null.
void identity_hash(Emitter& e, Reg result, Reg object, Nullness nullness);
// Whether two byte arrays, neither of them null, have the same length and content.
void bytes_equal(Emitter& e, Reg result, Reg first, Reg second);

}  // namespace tamp::jit::emit
