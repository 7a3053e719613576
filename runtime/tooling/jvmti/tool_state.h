// What agents have asked about one thread. A virtual thread is one of its own, apart from its carrier.
// Invariant: another thread touches this only at a safepoint.
#pragma once

#include <map>
#include <optional>

#include "runtime/classlib/threads/virtual_threads.h"
#include "runtime/heap/roots.h"
#include "runtime/tooling/jvmti/functions.h"
#include "runtime/vm/debugger.h"

namespace tamp {

// It waits until its frame is on top and interpreted, so it makes no difference what runs the frame now.
struct FrameRequest {
  enum class Kind : uint8_t { SetLocal, NotifyPop, Pop, Return };

  Kind kind;
  const Method* method;
  int height;  // the number of frames, with this one, down to the thread's first
  jvmti::Environment* env = nullptr;
  int slot = 0;
  Slot value = {};
  Object* later_exception = nullptr;  // from StopThread. The frame would swallow it by ending

  bool ends_frame() const { return kind >= Kind::Pop; }
};

struct ToolState {
  struct OfAgent {
    uint64_t events = 0;
    void* storage = nullptr;
  };

  static ToolState& of(Thread& thread) {
    return *(thread.tool_state = thread.tool_state != nullptr ? thread.tool_state : new ToolState());
  }

  std::map<const jvmti::Environment*, OfAgent> agents;
  RootVector<FrameRequest> requests;
  bool has_caught_exception = false;
  std::optional<RepeatedCall> repeated_call;
  RootVector<Slot> repeated_arguments;
};

namespace jvmti {

// Null for a continuation that is no virtual thread, or no longer one.
Object* java_thread_of(const Thread& thread);
// The same, or else the carrier.
Object* current_java_thread(const Thread& thread);

uint64_t enabled_events(const Environment& env, const Thread& thread);

// Works out how closely the debugger must follow a thread. It is stopped, or is the present one.
void update_observation(Thread& thread);

inline Status check_suspended(Call call, const Thread& thread) {
  return &thread == &call.thread || thread.is_suspended ? kOk : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
}

// Runs `body` with a live thread, which stands still meanwhile. `body` may not come to a safepoint.
template <typename Body>
Status with_thread(Call call, JavaThread target, Body body) {
  if (&target.object == java_thread_of(call.thread)) return body(call.thread);
  const Safepoint safepoint(call.thread);
  Thread* thread = thread_to_steer(call.thread, target.object);
  return thread != nullptr ? body(*thread) : JVMTI_ERROR_THREAD_NOT_ALIVE;
}

}  // namespace jvmti
}  // namespace tamp
