// Puts compiled code into use and takes it out again.
#pragma once

#include <mutex>

#include "jit/code/compiled_code.h"

namespace tamp::jit {

// Held while compiling, installing and discarding. Its holder runs no Java code.
inline std::mutex compiler_lock;

// The caller of each holds the lock.
void install(CompiledCode& code);
CompiledCode* installed_code(Method& method, int entry_bci);
// New calls go to the interpreter, which profiles for a while and then asks for the method again.
void discard(CompiledCode& code);

}  // namespace tamp::jit
