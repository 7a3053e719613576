// Verifies class files without stack maps through the JDK's libverify.
#pragma once

#include "runtime/base/result.h"

namespace tamp {
struct Class;
struct Thread;
}  // namespace tamp

namespace tamp::classlib {

Result<void> verify_old_class(Thread& thread, Class& type);

}  // namespace tamp::classlib
