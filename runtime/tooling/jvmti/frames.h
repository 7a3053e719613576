// A thread as agents see it: its frames, their locals, and its state. It is stopped, or is the present one.
#pragma once

#include <optional>
#include <vector>

#include "runtime/base/java_types.h"
#include "runtime/object/slot.h"
#include "runtime/vm/execution/stack_walk.h"

namespace tamp::jvmti {

// Unlike a stack trace, an agent sees the frames of lambdas and method handles.
bool is_hidden_from_agents(const Method& method);

// Innermost first.
std::vector<Activation> frames_of(const Thread& thread, size_t most = SIZE_MAX);

jlong location_of(const Activation& frame);  // -1 in a native method

// What each local holds there, or Void.
std::vector<Kind> local_kinds(const Activation& frame);
// Nothing if compiled code cannot tell.
std::optional<Slot> read_local(const Activation& frame, int slot);

// In the bits of GetThreadState.
jint state_of(Object& java_thread);

}  // namespace tamp::jvmti
