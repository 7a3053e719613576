#include "runtime/tooling/jvmti/suspension.h"

#include <algorithm>

#include <unistd.h>
#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/threads/continuations.h"
#include "runtime/vm/threads/handshake.h"

namespace tamp::jvmti {
namespace {

bool suspends_new_virtual_threads = false;  // it changes at a safepoint

void stop_if_suspended(Thread& thread) { const OutsideJava until_resumed(thread); }

void change(Thread& thread, bool suspends) { suspends ? suspend(thread) : resume(thread); }

// At a safepoint.
Status set_suspended(jthread reference, bool is_wanted) {
  Object* object = as_thread(reference);
  if (object == nullptr) return JVMTI_ERROR_INVALID_THREAD;
  Thread* thread = thread_to_steer(Thread::current(), *object);
  if (thread == nullptr) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (thread->is_suspended == is_wanted)
    return is_wanted ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
  change(*thread, is_wanted);
  return kOk;
}

// The locals of compiled code cannot be read while it is in a slow path, which will soon have ended.
bool is_in_slow_path(jthread reference) {
  Object* object = as_thread(reference);
  const Thread* thread = object != nullptr ? thread_behind(*object) : nullptr;
  return thread != nullptr && !thread->is_suspended && thread->compiled_exit != nullptr &&
         tiers.compiler->is_caller_opaque(*thread->compiled_exit);
}

template <bool kSuspends>
Status change_list(Call call, jint count, const jthread& first, Status& first_result) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  constexpr int kMostPauses = 500, kPauseMicros = 200;
  const std::span<const jthread> threads(&first, count);
  int pauses_left = kSuspends && debugger != nullptr ? kMostPauses : 0;
  const auto try_to_change = [&] {
    if (pauses_left-- > 0 && std::ranges::any_of(threads, is_in_slow_path)) return false;
    std::ranges::transform(threads, &first_result,
                           [](jthread each) { return set_suspended(each, kSuspends); });
    return true;
  };
  while (!with_threads_stopped(try_to_change)) {
    const OutsideJava outside(call.thread);
    usleep(kPauseMicros);
  }
  stop_if_suspended(call.thread);
  return kOk;
}

template <bool kSuspends>
Status change_one(Call call, std::conditional_t<kSuspends, JavaThread, NamedThread> target) {
  Status result = kOk;
  change_list<kSuspends>(call, 1, call.local(&target.object), result);
  return result;
}

template <bool kSuspends>
Status change_virtual_threads(Call call, jint count, const jthread* exceptions) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (count > 0 && exceptions == nullptr) return JVMTI_ERROR_NULL_POINTER;
  if (!call.env.has(Capability::SupportVirtualThreads)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  if (!std::all_of(exceptions, exceptions + count,
                   [](jthread each) { return is_virtual_thread(object_of(each)); }))
    return JVMTI_ERROR_INVALID_THREAD;
  with_threads_stopped([&] {
    suspends_new_virtual_threads = kSuspends;
    for_each_stopped_stack([&](Thread& thread) {
      const Object* object = thread.continuation != nullptr ? java_thread_of(thread) : nullptr;
      if (object != nullptr && thread.is_suspended != kSuspends &&
          std::ranges::count(std::span(exceptions, count), object, object_of) == 0)
        change(thread, kSuspends);
    });
  });
  stop_if_suspended(call.thread);
  return kOk;
}

}  // namespace

void suspend_if_all_virtual_threads_are(Thread& thread) {
  if (!suspends_new_virtual_threads) return;
  suspend(thread);
  stop_if_suspended(thread);
}

void add_suspension_functions(FunctionTable& table) {
  using enum Capability;
  table.named.SuspendThread = when_live<change_one<true>, Suspend>;
  table.named.ResumeThread = when_live<change_one<false>, Suspend>;
  table.named.SuspendThreadList = when_live<change_list<true>, Suspend>;
  table.named.ResumeThreadList = when_live<change_list<false>, Suspend>;
  table.set<Status(jvmtiEnv*, jint, const jthread*)>(118, when_live<change_virtual_threads<true>, Suspend>);
  table.set<Status(jvmtiEnv*, jint, const jthread*)>(119, when_live<change_virtual_threads<false>, Suspend>);
}

}  // namespace tamp::jvmti
