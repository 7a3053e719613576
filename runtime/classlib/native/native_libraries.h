// Finds the bodies of native methods in the JDK's and the program's shared libraries.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"
#include "runtime/meta/method.h"

namespace tamp {

// Throws UnsatisfiedLinkError if no library of the method's class loader defines it.
Result<NativeFunction> link_from_libraries(Thread& thread, Method& method);

void* find_in_libjava(const std::string& symbol);  // null if there is none

// Decodes text from the command line or the environment, as the locale says.
Result<Object*> new_platform_string(Thread& thread, std::string_view text);

}  // namespace tamp
