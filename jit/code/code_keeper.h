// The collector's view of compiled code. Code keeps its Dependencies only while it is running, and a full
// collection discards it when one dies. The collection also frees discarded code that no thread is running.
#pragma once

#include "jit/code/compiled_code.h"
#include "jit/plan/dependencies.h"

namespace tamp::jit {

void install_code_keeper();

// The caller is inside Java.
CompiledCode& create_code(Method& method, int entry_bci, Tier tier);

// For finished code. The caller is inside Java, and holds the compiler's lock.
void hand_to_keeper(CompiledCode& code, const Dependencies& dependencies);

// Discarded code too, as long as it may be running. The caller holds the compiler's lock.
std::span<CompiledCode* const> all_code();

}  // namespace tamp::jit
