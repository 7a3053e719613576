// JVMTI's functions for threads, their groups and their monitors.

#include <algorithm>
#include <map>
#include <mutex>

#include "runtime/classlib/known.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/classlib/threads/thread_snapshot.h"
#include "runtime/heap/weak_references.h"
#include "runtime/tooling/jvmti/frames.h"
#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/threads/continuations.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/threads.h"
#include "runtime/vm/tool_events.h"

namespace tamp::jvmti {
namespace {

using known::kThread, known::kThreadGroup;

constexpr KnownField<Object*> kThreadName = {kThread, "name"},
                              kContextLoader = {kThread, "contextClassLoader"};
constexpr KnownMethod kInterrupt = {kThread, "interrupt", "()V"};
constexpr KnownMethod kGroupOfVirtualThreads = {kThread, "virtualThreadGroup", "()Ljava/lang/ThreadGroup;"};

char* give_name(Object* string) { return give_text(string != nullptr ? to_modified_utf8(*string) : ""); }

// --- Threads ---

Status get_state(Call call, JavaThread target, jint& state) {
  const Safepoint safepoint(call.thread);
  state = state_of(target.object);
  return kOk;
}

Status get_current(Call call, jthread& current) {
  current = call.local(current_java_thread(call.thread));
  return kOk;
}

Status get_all(Call call, jint& count, jthread*& list) {
  return give_list(count, list, live_threads(),
                   [&](const Thread* thread) { return call.local(thread->object); });
}

Status get_info(Call call, JavaThread target, jvmtiThreadInfo& info) {
  Object& object = target.object;
  info = {.priority = JVMTI_THREAD_NORM_PRIORITY, .is_daemon = true};
  Object* group = nullptr;
  if (is_virtual_thread(&object)) {
    // An agent that asks this in an event must not get further events from it.
    const bool was_hidden = std::exchange(call.thread.is_hidden_from_tools, true);
    const Result<Slot> shared = kGroupOfVirtualThreads.call(call.thread);
    call.thread.is_hidden_from_tools = was_hidden;
    TRY_STATUS(call.status_of(shared));
    group = shared.value().as<Object*>();
  } else {
    info.priority = thread_priority(object);
    info.is_daemon = is_daemon(object);
    group = thread_group(object);
  }
  info.name = give_name(kThreadName(object));
  info.thread_group = call.local(status_of(object) != ThreadStatus::Terminated ? group : nullptr);
  info.context_class_loader = call.local(kContextLoader(object));
  return kOk;
}

Status stop(Call call, NamedThread target, Object& exception) {
  if (!exception.type().is_subtype_of(*library_layout.throwable_class)) return JVMTI_ERROR_INVALID_OBJECT;
  return with_thread(call, target, [&](Thread& thread) {
    if (thread.continuation != nullptr) TRY_STATUS(check_suspended(call, thread));
    if (thread.continuation != nullptr && thread.continuation->resumer == nullptr)
      return JVMTI_ERROR_OPAQUE_FRAME;
    RootVector<FrameRequest>& requests = ToolState::of(thread).requests;
    if (const auto ending = std::ranges::find_if(requests, &FrameRequest::ends_frame);
        ending != requests.end())
      ending->later_exception = &exception;
    else
      throw_asynchronously(thread, exception);
    return kOk;
  });
}

// The Java method takes locks that a suspended thread may hold, but only it can wake a virtual thread.
Status interrupt(Call call, NamedThread target) {
  if (is_virtual_thread(&target.object))
    return call.status_of(kInterrupt.call_virtual(call.thread, target.object));
  return with_thread(call, target, [](Thread& thread) {
    set_interrupt_pending(thread, true);
    wake(thread);
    return kOk;
  });
}

Status get_storage(Call call, JavaThread target, void*& data) {
  return with_thread(call, target, [&](Thread& thread) {
    data = thread.tool_state != nullptr ? thread.tool_state->agents[&call.env].storage : nullptr;
    return kOk;
  });
}

Status set_storage(Call call, JavaThread target, const void* data) {
  return with_thread(call, target, [&](Thread& thread) {
    ToolState::of(thread).agents[&call.env].storage = const_cast<void*>(data);
    return kOk;
  });
}

// --- An agent's own threads ---

struct AgentTask {
  Environment* env;
  jvmtiStartFunction function;
  const void* argument;
};

std::mutex tasks_lock;
auto& waiting_tasks = *new std::map<jlong, AgentTask>();  // by the thread's id

void run_agent_task(Thread& thread) {
  std::unique_lock lock(tasks_lock);
  const AgentTask task = waiting_tasks.extract(thread_id(*thread.object)).mapped();
  lock.unlock();
  tool_events.load()->thread_started(thread);
  {
    NativeCall call(thread, CallerHolds::Nothing);
    task.function(task.env->env(), call.env(), const_cast<void*>(task.argument));
  }
  end_java_thread(thread);
}

Status run_agent_thread(Call call, NamedThread target, jvmtiStartFunction function, const void* argument,
                        jint priority) {
  if (function == nullptr) return JVMTI_ERROR_NULL_POINTER;
  if (priority < JVMTI_THREAD_MIN_PRIORITY || priority > JVMTI_THREAD_MAX_PRIORITY)
    return JVMTI_ERROR_INVALID_PRIORITY;
  if (is_virtual_thread(&target.object)) return kUnsupportedOperation;
  if (status_of(target.object)) return JVMTI_ERROR_INVALID_THREAD;
  {
    const std::lock_guard guard(tasks_lock);
    waiting_tasks[thread_id(target.object)] = {&call.env, function, argument};
  }
  return call.status_of(start_daemon(call.thread, target.object, priority, run_agent_task),
                        JVMTI_ERROR_OUT_OF_MEMORY);
}

// --- Groups ---

constexpr KnownField<Object*> kParent = {kThreadGroup, "parent"}, kGroupName = {kThreadGroup, "name"};
constexpr KnownField<jint> kMaxPriority = {kThreadGroup, "maxPriority"};
constexpr KnownField<bool> kIsDaemonGroup = {kThreadGroup, "daemon"};
constexpr KnownField<Array*> kStrongGroups = {kThreadGroup, "groups"}, kWeakGroups = {kThreadGroup, "weaks"};

Status check_group(const Object* group) {
  return kThreadGroup.has_instance(group) ? kOk : JVMTI_ERROR_INVALID_THREAD_GROUP;
}

Status get_top_groups(Call call, jint& count, jthreadGroup*& list) {
  Object* const top[] = {&system_thread_group()};
  return give_objects(call, count, list, top);
}

Status get_group_info(Call call, Object* group, jvmtiThreadGroupInfo& info) {
  TRY_STATUS(check_group(group));
  info = {call.local(kParent(*group)), give_name(kGroupName(*group)), kMaxPriority(*group),
          kIsDaemonGroup(*group)};
  return kOk;
}

// The group's own methods take its lock, which a suspended thread may hold.
std::vector<Object*> subgroups_of(Object& group) {
  std::vector<Object*> found;
  if (Array* strong = kStrongGroups(group))
    for (Object* subgroup : references_in(*strong)) found.push_back(subgroup);
  if (Array* weak = java_version >= 21 ? kWeakGroups(group).load() : nullptr) {
    for (Object* reference : references_in(*weak))
      if (reference != nullptr) found.push_back(HeapRef(*reference, reference_layout.referent));
  }
  std::erase(found, nullptr);
  return found;
}

Status get_children(Call call, Object* group, jint& thread_count, jthread*& threads, jint& group_count,
                    jthreadGroup*& groups) {
  TRY_STATUS(check_group(group));
  std::vector<Object*> members;
  for (const Thread* thread : live_threads())
    if (thread_group(*thread->object) == group) members.push_back(thread->object);
  TRY_STATUS(give_objects(call, thread_count, threads, members));
  return give_objects(call, group_count, groups, subgroups_of(*group));
}

// --- Monitors ---

// Each comes once, with the frame that entered it last.
RootVector<HeldMonitor> owned_monitors(const Thread& thread) {
  RootVector<HeldMonitor> owned;
  for (const HeldMonitor& held : held_monitors(thread, is_hidden_from_agents))
    if (std::ranges::count(owned, held.object, &HeldMonitor::object) == 0) owned.push_back(held);
  // Within a frame, HotSpot lists them in the order in which they were entered.
  std::ranges::reverse(owned);
  std::ranges::stable_sort(owned, {},
                           [](const HeldMonitor& held) { return static_cast<unsigned>(held.depth); });
  return owned;
}

Status get_owned_monitors(Call call, JavaThread target, jint& count, jobject*& list) {
  return with_thread(call, target, [&](const Thread& thread) {
    return give_list(count, list, owned_monitors(thread),
                     [&](const HeldMonitor& held) { return call.local(held.object); });
  });
}

Status get_monitor_depths(Call call, JavaThread target, jint& count, jvmtiMonitorStackDepthInfo*& list) {
  return with_thread(call, target, [&](const Thread& thread) {
    return give_list(count, list, owned_monitors(thread), [&](const HeldMonitor& held) {
      return jvmtiMonitorStackDepthInfo{call.local(held.object), held.depth};
    });
  });
}

// Before Java 23, a thread that waits to be notified counts as contending.
bool is_contending(const Thread& thread) {
  return java_version < 25 || status_of(*current_java_thread(thread)) == ThreadStatus::Blocked;
}

Status get_contended_monitor(Call call, JavaThread target, jobject& monitor) {
  return with_thread(call, target, [&](const Thread& thread) {
    monitor = call.local(thread.awaited_monitor != nullptr && is_contending(thread) ? thread.awaited_monitor
                                                                                    : nullptr);
    return kOk;
  });
}

Status get_monitor_usage(Call call, Object& monitor, jvmtiMonitorUsage& usage) {
  const Safepoint safepoint(call.thread);
  usage = {};
  std::vector<Object*> contending, waiting;
  for_each_stopped_stack([&](const Thread& thread) {
    Object* subject = thread.object;  // virtual threads do not count here
    if (subject != nullptr && holds_lock(thread, monitor)) {
      usage.owner = call.local(subject);
      usage.entry_count =
          static_cast<jint>(std::ranges::count(thread.locks.entries(), &monitor, &LockStack::Entry::object));
    }
    if (subject == nullptr || thread.awaited_monitor != &monitor) return;
    if (is_contending(thread)) contending.push_back(subject);
    if (status_of(*subject) != ThreadStatus::Blocked) waiting.push_back(subject);
  });
  TRY_STATUS(give_objects(call, usage.waiter_count, usage.waiters, contending));
  return give_objects(call, usage.notify_waiter_count, usage.notify_waiters, waiting);
}

}  // namespace

void add_thread_functions(FunctionTable& table) {
  using enum Capability;
  jvmtiInterface_1_& named = table.named;
  named.GetThreadState = when_live<get_state>;
  named.GetCurrentThread = from_start<get_current>;
  named.GetAllThreads = when_live<get_all>;
  named.GetThreadInfo = when_live<get_info>;
  named.StopThread = when_live<stop, SignalThread>;
  named.InterruptThread = when_live<interrupt, SignalThread>;
  named.GetThreadLocalStorage = from_start<get_storage>;
  named.SetThreadLocalStorage = from_start<set_storage>;
  named.RunAgentThread = when_live<run_agent_thread>;
  named.GetTopThreadGroups = when_live<get_top_groups>;
  named.GetThreadGroupInfo = when_live<get_group_info>;
  named.GetThreadGroupChildren = when_live<get_children>;
  named.GetOwnedMonitorInfo = when_live<get_owned_monitors, GetOwnedMonitorInfo>;
  named.GetOwnedMonitorStackDepthInfo = when_live<get_monitor_depths, GetOwnedMonitorStackDepthInfo>;
  named.GetCurrentContendedMonitor = when_live<get_contended_monitor, GetCurrentContendedMonitor>;
  named.GetObjectMonitorUsage = when_live<get_monitor_usage, GetMonitorInfo>;
}

}  // namespace tamp::jvmti
