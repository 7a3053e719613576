// The JIT as the rest of the VM sees it.
#pragma once

#include <cstdint>

#include "runtime/vm/execution/tiers.h"

namespace tamp {

// Call it once, before the first class is loaded.
Compiler& make_compiler();

// For a crash report: what this thread is compiling, if anything.
inline thread_local const Method* method_being_compiled = nullptr;

}  // namespace tamp
