// The JIT as the rest of the VM sees it.
#pragma once

#include <cstdint>

#include "runtime/vm/execution/tiers.h"

namespace tamp {

// Call it once, before the first class is loaded.
Compiler& make_compiler();

// For a crash report: what this thread is compiling, if anything.
struct CompilationUnderWay {
  const Method* method = nullptr;
  const char* tier = nullptr;
};
inline constinit thread_local CompilationUnderWay being_compiled;

}  // namespace tamp
