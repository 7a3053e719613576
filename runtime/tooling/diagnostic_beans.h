// The natives of the two beans that offer heap dumps and the commands of `jcmd` through JMX.
#pragma once

#include "runtime/classlib/binding.h"

namespace tamp {

extern const Bindings kDiagnosticBeanBindings;

}  // namespace tamp
