// The template JIT's entry.
#pragma once

#include "jit/plan/dependencies.h"
#include "jit/x64/compilation.h"

namespace tamp::jit {

enum class Counting : uint8_t { Off, On };  // see CompiledCode::countdowns, which the caller winds up

// The caller is inside Java, and holds the compiler's lock.
Compilation compile_with_templates(Method& method, int entry_bci, Counting counting,
                                   Dependencies& dependencies);

}  // namespace tamp::jit
