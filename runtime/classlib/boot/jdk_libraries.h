// Reaches the JDK's own shared libraries that the VM calls itself: libjava, libverify and libzip.
#pragma once

#include <dlfcn.h>

#include <string>

#include "runtime/base/check.h"
#include "runtime/base/options.h"

namespace tamp {

// `name` is like "zip". It stays loaded.
inline void* jdk_library(const char* name) {
  void* library = dlopen((options.java_home + "/lib/lib" + name + ".so").c_str(), RTLD_LAZY);
  if (!library) fatal(dlerror());
  return library;
}

template <typename Function>
Function* jdk_function(const char* library, const char* name) {
  void* function = dlsym(jdk_library(library), name);
  if (!function) fatal(dlerror());
  return reinterpret_cast<Function*>(function);
}

}  // namespace tamp
