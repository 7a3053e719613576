// Gives a shortcut its SharedLibrary. Where that is missing the shortcut declines, and the Java code runs.
#pragma once

#include <atomic>

#include "runtime/base/system/shared_library.h"
#include "runtime/vm/execution/shortcuts.h"

namespace tamp {

// Null if the shortcut must decline. The first time it is then run again, and loads the library.
template <typename Library>
const Library* library_or_decline() {
  static std::atomic<const Library*> loaded = nullptr;
  const Library* library = loaded.load(std::memory_order_acquire);
  if (library == nullptr) [[unlikely]] {
    Thread* thread = ask_for_safepoints();
    if (thread == nullptr) return nullptr;
    const OutsideJava outside(*thread);
    static const Library only;
    loaded = library = &only;
  }
  return library->is_complete() ? library : nullptr;
}

// Many programs do too little to repay the loading, so Java does the first `kWorkBeforeLoading` of all
// `work`.
template <typename Library, size_t kWorkBeforeLoading>
const Library* library_for(size_t work) {
  static std::atomic<size_t> work_so_far = 0;
  if (work_so_far < kWorkBeforeLoading && (work_so_far += work) < kWorkBeforeLoading) return nullptr;
  return library_or_decline<Library>();
}

}  // namespace tamp
