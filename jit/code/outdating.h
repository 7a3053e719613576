// Finds the code that a tool has made outdated. See runtime/vm/execution/outdated_code.h.
#pragma once

#include "jit/code/compiled_code.h"

namespace tamp::jit {

// Counts the times that all code has been outdated. A compilation notes it when it starts.
inline std::atomic<int> code_epoch = 0;

// Whether the code has a method that it may no longer run. The caller is inside Java.
bool has_outdated_method(const CompiledCode& code);

// These are for a safepoint.
void outdate_all_code();
bool drop_outdated_code();

}  // namespace tamp::jit
