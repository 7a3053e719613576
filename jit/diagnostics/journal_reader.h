// Spells a Journal out.
#pragma once

#include "jit/x64/journal.h"

namespace tamp::jit {

CompilationNotes read_journal(const Journal& journal, Method& method);

}  // namespace tamp::jit
