// The interpreter as the rest of the VM sees it. docs/interpreter.md says how it works.
#pragma once

#include "runtime/vm/execution/tiers.h"

namespace tamp {

// Call it once, after `options` is filled in. The interpreter profiles only if `tiers` has a compiler.
Interpreter& make_interpreter();

}  // namespace tamp
