// What this processor's vectors can do.
#pragma once

#include "jit/optimizer/graph/vector_program.h"
#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {

inline constexpr int kAvx2Bytes = 32, kAvx512Bytes = 64;

// The widest that the processor has and the options allow; 0 if it has no AVX2.
int vector_bytes();

constexpr bool is_shift(Opcode op) { return op >= Opcode::ShiftLeft && op <= Opcode::RotateLeft; }

// For an operation that is one instruction, with its result first and then its operands. Otherwise kIdNone.
InstId instruction_for(const VectorProgram& program, const VectorProgram::Step& step);
bool has_instructions(const VectorProgram& program, const VectorProgram::Step& step);
bool fits_registers(const VectorProgram& program);

}  // namespace tamp::jit::optimizer
