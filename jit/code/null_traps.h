// Turns a fault at a null check that the JIT left to the hardware into a jump to the code that throws.
#pragma once

namespace tamp::jit {

// An access this close to address zero is sure to fault.
inline constexpr int kNullPageBytes = 4096;

// Any other SIGSEGV goes to the handler that was installed before.
void install_null_trap_handler();

}  // namespace tamp::jit
