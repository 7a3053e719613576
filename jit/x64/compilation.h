// What either compiler makes of a method.
#pragma once

#include <memory>

#include "jit/code/compiled_code.h"
#include "jit/x64/journal.h"
#include "jit/x64/notes.h"
#include "runtime/inspect/compilation_report.h"
#include "runtime/meta/method_selection.h"

namespace tamp::jit {

struct Compilation {
  CompiledCode* code = nullptr;            // not yet installed
  const char* declined_because = nullptr;  // if there is none
  int inlined_bytes = 0;
  // One of these is set if `wants_notes`.
  std::unique_ptr<const Journal> journal;
  std::unique_ptr<const CompilationNotes> notes;
};

inline constexpr const char* kCodeCacheIsFull = "the code cache is full";

// Whether somebody will read about this method's compilation.
inline bool wants_notes(const Method& method) {
  return options.jit.log_inlining || inspect::is_recording() || matches_any(options.jit.disassemble, method);
}

}  // namespace tamp::jit
