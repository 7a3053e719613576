#include "runtime/tooling/jvmti/suspension.h"

#include <algorithm>

#include "runtime/tooling/jvmti/tool_state.h"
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
  Thread* thread = thread_behind(*object);
  if (thread == nullptr) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (thread->is_suspended == is_wanted)
    return is_wanted ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
  change(*thread, is_wanted);
  return kOk;
}

template <bool kSuspends>
Status change_list(Call call, jint count, const jthread& first, Status& first_result) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  with_threads_stopped([&] {
    std::transform(&first, &first + count, &first_result,
                   [](jthread each) { return set_suspended(each, kSuspends); });
  });
  stop_if_suspended(call.thread);
  return kOk;
}

template <bool kSuspends>
Status change_one(Call call, jthread thread) {
  Status result = kOk;
  change_list<kSuspends>(call, 1, thread, result);
  return result;
}

template <bool kSuspends>
Status change_virtual_threads(Call call, jint count, const jthread* exceptions) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (count > 0 && exceptions == nullptr) return JVMTI_ERROR_NULL_POINTER;
  if (!call.env.has(Capability::SupportVirtualThreads)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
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
  table.named.SuspendThread = in_vm<change_one<true>, Suspend>;
  table.named.ResumeThread = in_vm<change_one<false>, Suspend>;
  table.named.SuspendThreadList = in_vm<change_list<true>, Suspend>;
  table.named.ResumeThreadList = in_vm<change_list<false>, Suspend>;
  table.set<Status(jvmtiEnv*, jint, const jthread*)>(118, in_vm<change_virtual_threads<true>, Suspend>);
  table.set<Status(jvmtiEnv*, jint, const jthread*)>(119, in_vm<change_virtual_threads<false>, Suspend>);
}

}  // namespace tamp::jvmti
