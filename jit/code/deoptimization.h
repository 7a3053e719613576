// Turns a compiled frame back into interpreter frames, when a guess has proved wrong.
#pragma once

#include "jit/code/compiled_code.h"
#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {
struct Thread;
}

namespace tamp::jit {

// Called by the exit stub. Discards the code, finishes the activation in the interpreter and gives its
// result, which the stub returns to the activation's caller.
Result<Slot> leave_to_interpreter(Thread& thread);

// See Compiler::deoptimize_caller.
bool is_caller_opaque(const MachineFrame& callee);
[[nodiscard]] bool deoptimize_caller(const MachineFrame& callee);

std::optional<Slot> local_in_caller(const MachineFrame& callee, const Position& position, int local);

const char* describe(ExitReason reason);

}  // namespace tamp::jit
