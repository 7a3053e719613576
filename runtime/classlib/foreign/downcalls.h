// Calls from Java to a C function, through java.lang.foreign.
#pragma once

#include <array>

#include "runtime/classlib/foreign/storage.h"

namespace tamp::foreign {

struct Downcall {
  using Pair = std::array<uint64_t, 2>;
  using Caller = Pair (*)(const uint64_t* words);

  Signature signature;
  Caller caller;
  bool captures_errno;
  bool leaves_java;  // a critical function does not, and so may be given the inside of an array

  // If so, the optimiser makes the call itself.
  bool takes_only_registers() const;
  Pair run(const uint64_t* words) const;
};

const Downcall& downcall_of(Object& entry_point);  // the last argument of MethodHandle.linkToNative

}  // namespace tamp::foreign
