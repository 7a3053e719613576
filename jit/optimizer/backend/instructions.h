// The machine code of each node but those that end a block. Each function serves one family, and works on
// `c.node`.
#pragma once

#include "jit/optimizer/backend/context.h"

namespace tamp::jit::optimizer {

void emit_node(Context& c);

// --- arithmetic_instructions.cpp ---
void emit_integer_operation(Context& c);
void emit_floating_operation(Context& c);
void emit_conversion(Context& c);

// --- test_instructions.cpp ---
// Sets the flags, and gives the condition under which the node's test holds.
CondCode emit_test(Context& c);
void emit_select(Context& c);
void emit_compare(Context& c);

// --- memory_instructions.cpp ---
// An immediate, a register, a cell, or the address of a memory operand.
asmjit::Operand any_operand(Context& c, Node* value);
void emit_load(Context& c);
void emit_store(Context& c);
void emit_conditional_store(Context& c);
void emit_prefetch(Context& c);
void emit_atomic(Context& c);
void emit_allocation(Context& c);

// --- vector_instructions.cpp ---
void emit_vector_access(Context& c);
void emit_vector_operation(Context& c);

// --- call_instructions.cpp ---
void emit_call(Context& c);
void emit_runtime_call(Context& c);
// The same for a slow path, which puts every value back where it was. `result` is no XMM register.
void emit_rare_call(Context& c, Reg result);

// --- fast_path_instructions.cpp ---
void emit_fast_path(Context& c);

inline Nullness nullness_of_operand(const Node& node) {
  return node.has_non_null_operand ? Nullness::NotNull : Nullness::MayBeNull;
}

}  // namespace tamp::jit::optimizer
