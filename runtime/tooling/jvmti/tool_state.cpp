#include "runtime/tooling/jvmti/tool_state.h"

#include <algorithm>

#include "runtime/tooling/jvmti/breakpoints.h"
#include "runtime/vm/execution/outdated_code.h"
#include "runtime/vm/threads/continuations.h"

namespace tamp::jvmti {

Object* java_thread_of(const Thread& thread) {
  return thread.continuation != nullptr ? thread.continuation->virtual_thread : thread.object;
}

Object* current_java_thread(const Thread& thread) {
  Object* own = java_thread_of(thread);
  return own != nullptr ? own : thread.platform->object;
}

uint64_t enabled_events(const Environment& env, const Thread& thread) {
  if (thread.tool_state == nullptr) return env.events;
  const auto own = thread.tool_state->agents.find(&env);
  return env.events | (own != thread.tool_state->agents.end() ? own->second.events : 0);
}

void update_observation(Thread& thread) {
  constexpr uint64_t kOnlyInterpreterSends = event_set(JVMTI_EVENT_SINGLE_STEP, JVMTI_EVENT_METHOD_ENTRY,
                                                       JVMTI_EVENT_METHOD_EXIT, JVMTI_EVENT_EXCEPTION_CATCH);
  if (debugger == nullptr) return;
  bool must_interpret = false, has_requests = false;
  for_each_environment([&](const Environment& env) {
    must_interpret |= (enabled_events(env, thread) & kOnlyInterpreterSends) != 0;
  });
  if (const ToolState* state = thread.tool_state) {
    has_requests = !state->requests.empty();
    must_interpret |= state->repeated_call || std::ranges::any_of(state->requests, &FrameRequest::ends_frame);
  }
  thread.is_observed = must_interpret || has_requests || has_watched_fields();
  if (!std::exchange(thread.must_interpret, must_interpret) && must_interpret) leave_outdated_frames(thread);
}

}  // namespace tamp::jvmti
