// Tells those who have asked what the JIT does: -Xjit:verbose, inlining, disasm and perfmap, and the
// recorder. The caller holds the compiler's lock.
#pragma once

#include <cstdint>

#include "jit/x64/compilation.h"

namespace tamp::jit {

// Sets `inspect::jit_queries`, before the VM starts.
void answer_profiler();

void log_compilation(Compilation compilation, int64_t nanos);
void log_declined(const Method& method, Tier tier, const char* reason);
// `culprit` is the class that has failed a guard, if one has.
void log_discard(const CompiledCode& code, const CodePosition& at, const char* event,
                 const Class* culprit = nullptr);

}  // namespace tamp::jit
