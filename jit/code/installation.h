// Puts compiled code into use and takes it out again.
#pragma once

#include "jit/code/compiled_code.h"
#include "runtime/heap/unloading.h"

namespace tamp::jit {

// The caller of each holds `compiler_lock`.
void install(CompiledCode& code);  // it supersedes any code for the same entry, whose activations go on
CompiledCode* installed_code(Method& method, int entry_bci);
// New calls go to the interpreter, which profiles for a while and then asks for the method again.
void discard(CompiledCode& code);
// The same for code that has not guessed wrong, so that the next compilation may guess as boldly.
void withdraw(CompiledCode& code);

}  // namespace tamp::jit
