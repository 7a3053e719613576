// OpenJDK as the VM's class library.
#pragma once

#include "runtime/vm/class_library.h"

namespace tamp {

ClassLibrary& openjdk();

}  // namespace tamp
