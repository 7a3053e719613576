// The templates, under the names of their files. Each takes its operands from the virtual stack and leaves
// its result there. One with a parameter `operands` replaces that many values, since it also serves an
// intrinsic.
#pragma once

#include "jit/templates/context.h"
#include "jit/x64/emit/arithmetic.h"
#include "jit/x64/emit/memory.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp::jit::templates {

// --- bytecodes.cpp ---

// Picks the template for the present bytecode.
void compile_bytecode(Context& c);

// --- integers.cpp ---

void integer_binary(Context& c, InstId instruction);  // add, sub, and, or and xor
void integer_multiply(Context& c);
void integer_negate(Context& c);
void shift(Context& c, InstId instruction, InstId flagless_form);
void rotate(Context& c, InstId instruction);
void divide(Context& c, emit::DivisionResult wanted);
void increment_local(Context& c);
void convert_integer(Context& c, Kind to);
void narrow(Context& c, Type type);  // to what a field or result of that type keeps of an int

// --- floating.cpp ---

void floating_binary(Context& c, InstId for_float, InstId for_double);
void floating_negate(Context& c);
void floating_abs(Context& c);
void floating_remainder(Context& c);
void convert_to_floating(Context& c, Kind to);
void truncate_to_integer(Context& c, Kind to);

// --- branches.cpp ---

// The flags after a comparison, and what each outcome says about one of its operands.
struct Condition {
  CondCode holds;
  int operands;  // still on the stack
  Value* subject = nullptr;
  Facts if_true;
  Facts if_false;
};

void compare_and_branch(Context& c);
void compare_longs(Context& c);
void compare_floating(Context& c, emit::IfUnordered if_unordered);
// Compiles the next bytecode too, a branch that is taken if the condition holds. That ends the block.
void fuse_with_branch(Context& c, const Condition& condition);
void switch_on_key(Context& c);
void return_from_method(Context& c);

// --- fields.cpp ---

void access_field(Context& c);
// What `emit::store` needs. The caller has narrowed a boolean. A reference may be in the scratch register.
asmjit::Operand storable(Context& c, Type type, Value* value);
// With the write barrier, if it is a reference. The holder is the base of `place`, and is not null.
void store_value(Context& c, Type type, const Mem& place, Value* value, emit::StoreInto target);

// --- arrays.cpp ---

void array_length(Context& c);
void array_load(Context& c);
void array_store(Context& c);

// --- allocation.cpp ---

void new_object(Context& c);
void new_array(Context& c);
void new_multi_array(Context& c);
void allocate_object(Context& c, Class& type, int operands);
void allocate_array(Context& c, Class& array_class, int operands);  // the length is on top
void clone_array(Context& c, Class& exact_class);

// --- types.cpp ---

void check_cast(Context& c);
void instance_of(Context& c);
void test_instance(Context& c, Class& type, int operands);  // the object is on top
// Sets the zero flag if the object has exactly this class. It throws for null.
void compare_class(Context& c, Value* object, const Class& type);
void learn_type(Context& c, Value* object, KnownType known);

// --- exceptions.cpp ---

void throw_object(Context& c);
void dispatch_exception(Context& c);  // all of a dispatch block

// --- locks.cpp ---

void enter_monitor(Context& c);
void exit_monitor(Context& c);
// For the present scope: at its start, at each return, and after its last block.
void lock_if_synchronized(Context& c);
void unlock_if_synchronized(Context& c);
void unlock_when_unwinding(Context& c);

// --- calls.cpp ---

void invoke(Context& c);

// --- call_sequences.cpp ---

void call_direct(Context& c, const Method& callee);
void call_shortcut(Context& c, const Method& callee);
void call_through_table(Context& c, const CallTarget& target);
void call_through_cache(Context& c, const CallTarget& target);
void call_method_on_top(Context& c, int slots, std::string_view descriptor);  // above its arguments
void call_selected_by_runtime(Context& c, std::string_view descriptor);

// --- intrinsics.cpp and unsafe.cpp ---

// Once a method handle or a call site has had its say, the arguments are no longer the operands of the invoke
// instruction. Nothing may then deoptimise at it, or look at what it names or at what follows it.
enum class Arguments : uint8_t { AsInBytecode, Rearranged };
// A template that declines has emitted nothing, and the method is then inlined or called.
enum class [[nodiscard]] Attempt : uint8_t{Done, Declined};

Attempt compile_intrinsic(Context& c, const Method& callee, Arguments arguments);

void unsafe_get(Context& c, Type type);
void unsafe_put(Context& c, const Method& callee);
void unsafe_get_and_add(Context& c);
void unsafe_get_and_set(Context& c);
void unsafe_compare_and_set(Context& c);
void unsafe_compare_and_exchange(Context& c);

// --- unresolved.cpp ---

void unresolved_instruction(Context& c);
// Whether the present bytecode, which has never run, may be left to the interpreter.
bool expects_not_to_run(const Context& c);

}  // namespace tamp::jit::templates
