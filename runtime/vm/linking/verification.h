// Verifies a class's code (JVMS 4.10). It may load classes, and throws VerifyError.
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Thread;

Result<void> verify_class(Thread& thread, Class& type);

}  // namespace tamp
