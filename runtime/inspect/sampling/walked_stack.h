// The stack of a thread that is stopped, or that is calling the runtime, with the bytecode of each frame.
#pragma once

#include "runtime/inspect/recording.h"
#include "runtime/inspect/sampling/sampled_thread.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::inspect {

// Of what the platform thread is running. `remark` is about the innermost frame.
inline Stack walk_stack(const Thread& platform, Recording& recording, const Remark* remark = nullptr) {
  constexpr Place::Kind kKindOfTier[] = {Place::Kind::Interpreted, Place::Kind::Compiled,
                                         Place::Kind::Inlined, Place::Kind::Native};
  Stack stack;
  StackWalk walk(*platform.running);
  for (; !walk.done() && stack.size() < tuning::kSampledFrames; walk.next()) {
    stack.push_back(&recording.places.frame(kKindOfTier[static_cast<int>(walk->tier)], *walk->method,
                                            walk->bci,
                                            /*is_optimized=*/false, std::exchange(remark, nullptr)));
  }
  if (!walk.done()) stack.push_back(&recording.omitted);
  stack.push_back(&recording.places.labelled(Place::Kind::Thread, *platform.sampled->name));
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace tamp::inspect
