// Why objects are alive, in the terms of heap dumps and of JVMTI.
#pragma once

#include <functional>

#include "runtime/vm/execution/stack_walk.h"

namespace tamp {

struct HeapRoot {
  enum class Kind : uint8_t { Thread, Local, JniLocal, Monitor, SystemClass, JniGlobal, Other };

  Kind kind;
  Object& object;
  const Thread* thread = nullptr;  // for the first four
  // For a local.
  const Activation* frame = nullptr;
  int depth = 0;
  int slot = 0;
};

// The caller has stopped all threads, and has collected since. An object may come several times, but as
// `Other` only if it is no root of another kind.
void for_each_heap_root(const std::function<void(const HeapRoot&)>& visit);

}  // namespace tamp
