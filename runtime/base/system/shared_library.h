// Functions of a system library that is loaded only when it is first needed, so that start-up does not pay.
//
//   struct Gmp : SharedLibrary {
//     Gmp() : SharedLibrary("libgmp.so.10") {}
//     TAMP_IMPORT(multiply, mpn_mul);
//   };
#pragma once

#include <dlfcn.h>

// The name is expanded first, since a library's header may define it as another.
#define TAMP_IMPORT(member, function) TAMP_IMPORT_SYMBOL(member, function)
#define TAMP_IMPORT_SYMBOL(member, symbol) \
  decltype(&(symbol)) const member = reinterpret_cast<decltype(&(symbol))>(find(#symbol))

namespace tamp {

class SharedLibrary {
 public:
  bool is_complete() const { return is_complete_; }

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
