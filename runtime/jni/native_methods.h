// Native methods whose bodies are JNI functions: their names, their binding, and the calls to them.
#pragma once

#include <array>
#include <string>

#include "runtime/meta/method.h"

namespace tamp {

// The symbols that a library may define for `method`, in the order to try them: without and with the
// parameter types. A name that JNI cannot spell is empty.
std::array<std::string, 2> jni_symbol_names(const Method& method);

// Makes the JNI function at `function` the body of `method`, as RegisterNatives does, and returns what it has
// stored in `method.native`.
NativeFunction bind_jni_function(Method& method, void* function);

}  // namespace tamp
