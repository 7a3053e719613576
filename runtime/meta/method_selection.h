// Applies the patterns of the command line to loaded methods.
#pragma once

#include <span>

#include "runtime/base/options.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"

namespace tamp {

inline bool matches_any(std::span<const MethodPattern> patterns, const Method& method) {
  bool matched = false;  // ask every pattern, since one that never matches is reported
  for (const MethodPattern& pattern : patterns)
    matched |= pattern.matches(method.holder->name.text(), method.name.text(), method.descriptor.text());
  return matched;
}

inline bool is_tracing() { return !options.trace.frames.empty(); }

// A traced method always runs its own bytecode, in the interpreter, in a frame of its own.
inline bool is_traced(const Method& method) {
  return is_tracing() && method.has_code() && matches_any(options.trace.frames, method);
}

}  // namespace tamp
