// Decides when the JIT takes over a method or a running loop.
#pragma once

#include "runtime/object/method.h"
#include "runtime/vm/tiers.h"

namespace tamp::interp {

// Without a JIT to read them, the interpreter keeps no counts and no profiles.
inline bool is_profiling() { return tiers.compiler != nullptr; }

// For a method that is about to be translated.
void start_counting(Method& method);

// Whether this call should run compiled code, which it makes if the method has become hot. If not, the call
// is counted.
bool should_run_compiled(Method& method);

// For a loop whose `loop_countdown` has run out: the code that takes it over, or null to go on interpreting.
const void* compile_hot_loop(Method& method, int bci, bool has_operands);

}  // namespace tamp::interp
