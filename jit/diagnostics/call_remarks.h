// Which calls the user could make cheaper, and how.
#pragma once

#include <optional>

#include "jit/code/compiled_code.h"
#include "jit/x64/notes.h"

namespace tamp::jit {

std::optional<inspect::Remark> remark_on(const CallDecision& call, Tier tier);

}  // namespace tamp::jit
