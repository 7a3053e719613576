// Functions of a system library that is loaded only when a shortcut first needs it, so that start-up does not
// pay. Where it is missing the shortcuts decline, and the Java code runs.
//
//   struct Gmp : SharedLibrary {
//     Gmp() : SharedLibrary("libgmp.so.10") {}
//     TAMP_IMPORT(multiply, mpn_mul);
//   };
#pragma once

#include <dlfcn.h>

#include <atomic>

#include "runtime/vm/execution/shortcuts.h"

// The name is expanded first, since a library's header may define it as another.
#define TAMP_IMPORT(member, function) TAMP_IMPORT_SYMBOL(member, function)
#define TAMP_IMPORT_SYMBOL(member, symbol) \
  decltype(&(symbol)) const member = reinterpret_cast<decltype(&(symbol))>(find(#symbol))

namespace tamp {

class SharedLibrary {
 public:
  // Null if the shortcut must decline. The first time it is then run again, and loads the library.
  template <typename Library>
  static const Library* get() {
    static std::atomic<const Library*> loaded = nullptr;
    const Library* library = loaded.load(std::memory_order_acquire);
    if (library == nullptr) [[unlikely]] {
      Thread* thread = ask_for_safepoints();
      if (thread == nullptr) return nullptr;
      const OutsideJava outside(*thread);
      static const Library only;
      loaded = library = &only;
    }
    return library->is_complete_ ? library : nullptr;
  }

 protected:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_LAZY | RTLD_LOCAL)) {}

  void* find(const char* symbol) {
    void* function = handle_ != nullptr ? dlsym(handle_, symbol) : nullptr;
    is_complete_ &= function != nullptr;
    return function;
  }

 private:
  void* handle_;
  bool is_complete_ = true;
};

}  // namespace tamp
