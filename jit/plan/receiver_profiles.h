// Which receivers a call sees under one chain of callers. A method that many callers share has one
// InlineCache for each of its calls, in which their receivers mix. Template code that has inlined the method
// counts them again, apart.
#pragma once

#include <span>

#include "runtime/meta/profile.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp::jit {

// It lies in the metadata of the chain's outermost method, and outlives that method's code.
struct ReceiverProfile {
  struct Link {
    const Method* method;
    int bci;
  };

  InlineCache cache = {};  // its entries have no `target`
  std::span<Link> chain;   // from the call outwards; empty once a method in it has been unloaded
  ReceiverProfile* next = nullptr;
};

// For both, `call` is an invokevirtual or invokeinterface with its chain of callers, and the caller is inside
// Java.

// The cache in which the code of the outermost method counts. The call is in an inlined method.
InlineCache& own_cache_for(const CodePosition& call);

// The best that is known: what has been counted under the longest part of the chain that starts at the call,
// or else the shared cache.
const InlineCache& receivers_under(const CodePosition& call);

}  // namespace tamp::jit
