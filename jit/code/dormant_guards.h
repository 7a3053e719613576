// A guard on an Assumption costs optimised code no test. It is a `nop` whose operand spells a jump to the
// guard's exit. When the assumption fails, one byte shortens the `nop`, and the jump is laid bare:
//
//   0f 1f 84 e9 <distance>      nop [rcx + rbp * 8 + distance]
//   0f 1f c0 e9 <distance>      nop eax; jmp distance
//
// A thread that runs the code meanwhile sees one form or the other, so none has to stop.
#pragma once

#include <cstdint>

namespace tamp::jit {

struct CompiledCode;

inline constexpr uint8_t kDormantJump[] = {0x0f, 0x1f, 0x84, 0xe9, 0, 0, 0, 0};

// For code that is about to be installed. The caller holds the compiler's lock.
void watch_assumptions(const CompiledCode& code);
// Wakes every guard whose assumption has failed.
void wake_guards();

}  // namespace tamp::jit
