// Checks that a new class may extend and implement what it names (JVMS 5.3.5).
#pragma once

#include "runtime/base/result.h"

namespace tamp {

struct Class;
struct Thread;

Result<void> check_inheritance(Thread& thread, const Class& type);

}  // namespace tamp
