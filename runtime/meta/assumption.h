// Something about the class hierarchy that holds until a class is linked that says otherwise. It fails for
// good, and before that class can have an instance.
#pragma once

#include <atomic>

namespace tamp {

struct Assumption {
  std::atomic<bool> has_failed = false;  // template code reads this
  // Optimised code has a dormant guard on it. See jit/code/dormant_guards.h.
  std::atomic<bool> is_watched = false;

  bool holds() const { return !has_failed; }

  // Says whether the caller must call Compiler::wake_guards.
  [[nodiscard]] bool fail() {
    if (holds()) has_failed = true;
    return is_watched;
  }
};

}  // namespace tamp
