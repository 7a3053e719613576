// Class initialisation (JVMS 5.5).
#pragma once

#include "runtime/base/result.h"
#include "runtime/meta/class.h"

namespace tamp {

struct Thread;

Result<void> initialize(Thread& thread, Class& type);

// Links and initialises `type`. It also succeeds while this thread is running the initialiser, so only
// `is_initialized` says that the check can be dropped for good.
inline Result<void> ensure_initialized(Thread& thread, Class& type) {
  return type.is_initialized() ? Result<void>() : initialize(thread, type);
}

}  // namespace tamp
