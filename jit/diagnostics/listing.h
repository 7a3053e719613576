// A compiled method's machine code, interleaved with its bytecodes and with what the compiler decided.
#pragma once

#include <string>
#include <vector>

#include "jit/x64/notes.h"
#include "runtime/inspect/compilation_report.h"

namespace tamp::jit {

std::vector<inspect::ListingLine> make_listing(const CompiledCode& code, const CompilationNotes& notes);
// As -Xjit:disasm prints it, with source positions.
std::string listing_text(const std::vector<inspect::ListingLine>& lines);

std::string outcome_text(const CallDecision& call);  // "inlined Circle.area()D (12 B)"
std::string guard_text(const CallDecision& call);    // "the receiver's class is Circle"

}  // namespace tamp::jit
