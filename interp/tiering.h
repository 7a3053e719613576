// Decides when the JIT takes over a method or a running loop.
#pragma once

#include "runtime/meta/method.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::interp {

// Without a JIT to read them, the interpreter keeps no counts and no profiles.
inline bool is_profiling() { return tiers.compiler != nullptr; }

// Counts a call, unless the method has become hot and is compiled now.
bool count_or_compile(Method& method);

inline bool should_run_compiled(const Thread& thread, Method& method) {
  return is_profiling() && !thread.must_interpret && (method.is_compiled() || count_or_compile(method));
}

// For a loop whose `loop_countdown` has run out: the code that takes it over, or null to go on interpreting.
const void* compile_hot_loop(Method& method, int bci, bool must_stay);

}  // namespace tamp::interp
