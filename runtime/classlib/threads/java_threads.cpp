// The life and the natives of java.lang.Thread.
// Invariant: `eetop` points to the VM's Thread exactly while the Java thread is alive.
#include "runtime/classlib/threads/java_threads.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/base/options.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot/boot_steps.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/threads/thread_snapshot.h"
#include "runtime/classlib/threads/virtual_threads.h"
#include "runtime/jni/environment.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"
#include "runtime/vm/tool_events.h"

namespace tamp {
namespace {

using known::kThread, known::kThreadGroup;

constexpr KnownField<std::atomic<Thread*>> kVmThread = {kThread, "eetop"};
constexpr KnownField<Object*> kName = {kThread, "name"};
constexpr KnownField<bool> kIsStillborn = {kThread, "stillborn"};
constexpr KnownField<jlong> kId = {kThread, "tid"};

// From Java 21 a platform thread has these in an object of their own.
constexpr KnownClass kSettings = {"java/lang/Thread$FieldHolder"};
constexpr KnownField<Object*> kHolder = {kThread, "holder"};

template <typename T>
struct Setting {
  constexpr explicit Setting(std::string_view name) : in_thread{kThread, name}, in_holder{kSettings, name} {}
  decltype(auto) operator()(Object& thread) const {
    return java_version == 17 ? in_thread(thread) : in_holder(*kHolder(thread));
  }

  KnownField<T> in_thread, in_holder;
};
constexpr Setting<jint> kPriority("priority"), kStatus("threadStatus");
constexpr Setting<bool> kIsDaemon("daemon");
constexpr Setting<jlong> kStackSize("stackSize");
constexpr Setting<Object*> kGroup("group");

constexpr KnownMethod kNewNamedThread = {kThread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constexpr KnownMethod kNewThread = {kThread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
constexpr KnownMethod kRun = {kThread, "run", "()V"};
constexpr KnownMethod kExit = {kThread, "exit", "()V"};
constexpr KnownMethod kDispatchUncaught = {kThread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"};
constexpr KnownMethod kNewSystemGroup = {kThreadGroup, "<init>", "()V"};
constexpr KnownMethod kNewGroup = {kThreadGroup, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constexpr KnownMethod kAddToGroup = {kThreadGroup, "add", "(Ljava/lang/Thread;)V"};
constexpr KnownClass kShutdown = {"java/lang/Shutdown"};
constexpr KnownMethod kShutDown = {kShutdown, "shutdown", "()V"};
constexpr jint kNormalPriority = 5, kServicePriority = 9;

Object* system_group = nullptr;
Object* main_group = nullptr;

void bring_to_life(Thread& thread, Object& object) {
  thread.object = thread.java_thread = &object;
  kVmThread(object) = &thread;
  set_status(thread, ThreadStatus::Runnable);
  count_as_started(thread, kIsDaemon(object));
}

// The constructor copies its settings from the current thread, which is the very object under construction.
Result<void> construct_own_object(Thread& thread, const char* name, Object* group, bool is_daemon) {
  Object& object = *(thread.object = thread.java_thread = TRY(kThread.allocate(thread)));
  if (java_version == 17) kPriority(object) = kNormalPriority;
  if (name == nullptr) {
    TRY(kNewThread.call(thread, &object, group, nullptr));
  } else {
    TRY(kNewNamedThread.call(thread, &object, group, TRY(new_string(thread, name))));
  }
  kIsDaemon(object) = is_daemon;  // afterwards, since the constructor clears it
  bring_to_life(thread, object);
  return {};
}

Result<void> launch(Thread& thread, Object& object, void (*body)(Thread&)) {
  const jlong stack_bytes = kStackSize(object);
  if (Thread* started = create_thread(stack_bytes > 0 ? stack_bytes : options.thread_stack_bytes)) {
    bring_to_life(*started, object);
    if (start_thread(*started, body)) return {};
    kVmThread(object) = nullptr;
    kStatus(object) = 0;
  }
  return thread.raise(
      JavaError::OutOfMemory,
      "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void announce_start(Thread& thread) {
  if (ToolEvents* tools = tool_events) tools->thread_started(thread);
}

// Later groups do not list their threads.
Result<void> add_to_group(Thread& thread, Object& group, Object& member) {
  if (java_version == 17) TRY(kAddToGroup.call(thread, &group, &member));
  return {};
}

void report_uncaught(Thread& thread, Object* exception) {
  if (kDispatchUncaught.call(thread, thread.object, exception).ok()) return;
  const std::string complaint =
      fmt::format("\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
                  thread.take_exception()->type().java_name(), thread_name(*thread.object));
  std::fputs(complaint.c_str(), stderr);
}

// --- Natives ---

Object* current_thread() { return Thread::current().java_thread; }
Object* current_carrier() { return Thread::current().platform->object; }
void set_current_thread(Object& /*carrier*/, Object& current) { Thread::current().java_thread = &current; }

jlong address_of_next_id() {
  static jlong next = 4;  // the main thread has 1 or 3
  return reinterpret_cast<jlong>(&next);
}

Result<void> sleep_for_millis(Thread& thread, jlong millis) {
  if (millis < 0) return thread.raise(JavaError::IllegalArgument, "timeout value is negative");
  return sleep(thread, Deadline::after_millis(millis));
}

Result<void> sleep_for_nanos(Thread& thread, jlong nanos) {
  return sleep(thread, Deadline::after_nanos(nanos));
}

void yield(Thread& thread) {
  const OutsideJava outside(thread, CallerHolds::Nothing);
  sched_yield();
}

// The process's first thread gives the process its name, and keeps it.
void set_native_name(Thread& thread, Object& self, Object& name) {
  if (&self == thread.object && thread.system_id != getpid()) prctl(PR_SET_NAME, to_utf8(name).c_str());
}

void run_java_thread(Thread& thread) {
  Object& object = *thread.object;
  set_native_name(thread, object, *kName(object));
  announce_start(thread);
  const Slot receiver = Slot::of(&object);
  if (const Result<Method*> run = kRun.select(thread, object);
      run.ok() && !(java_version == 17 && kIsStillborn(object)))
    (void)forward_call(thread, *run.value(), &receiver);
  end_java_thread(thread);
}

Result<void> start(Thread& thread, Object& self) {
  if (vm_thread_of(self) != nullptr) return thread.raise(JavaError::IllegalThreadState);
  return launch(thread, self, run_java_thread);
}

bool current_holds_lock(Thread& thread, Object& object) { return holds_lock(thread, object); }

// Linux gives priorities no effect without privileges. The Java field holds the value.
void set_priority(Object& /*self*/, jint /*priority*/) {}

Result<void> stop(Thread& thread, Object& self, Object& throwable) {
  Thread* target = vm_thread_of(self);
  if (target == &thread) return thread.raise(&throwable);
  if (target != nullptr) {
    throw_asynchronously(*target, throwable);
  } else {
    kIsStillborn(self) = true;
  }
  return {};
}

// Returns once the target stands still.
Result<void> suspend_thread(Thread& thread, Object& self) {
  Thread* target = vm_thread_of(self);
  if (target == nullptr) return {};
  suspend(*target);
  { const Safepoint stopped(thread, *target); }
  return thread.poll();
}

template <void (*Action)(Thread&)>
void if_alive(Thread& /*caller*/, Object& self) {
  if (Thread* target = vm_thread_of(self)) Action(*target);
}

// A thread that is not alive gets null.
Result<Array*> dump_threads(Thread& thread, Array& objects) {
  RootVector<Thread*> targets;
  for (Object* object : references_in(objects)) targets.push_back(object ? vm_thread_of(*object) : nullptr);
  const RootVector<ThreadSnapshot> snapshots = take_snapshots(thread, targets, {});

  Class* trace_class = TRY(array_class_of(thread, *TRY(known::kStackTraceElement.load(thread))));
  Array* traces = TRY(allocate_array(thread, *TRY(array_class_of(thread, *trace_class)), objects.length));
  for (jint i = 0; i < objects.length; i++) {
    if (snapshots[i].thread != nullptr)
      element(*traces, i) = TRY(new_stack_trace(thread, snapshots[i].stack));
  }
  return traces;
}

// Null unless it is running on a system thread.
Result<Object*> stack_trace(Thread& thread, Object& self) {
  Object* carrier = carrier_of(self);
  Thread* platform = carrier != nullptr ? vm_thread_of(*carrier) : nullptr;
  if (platform == nullptr) return nullptr;
  RootVector<Activation> stack;
  {
    const Safepoint stopped(thread, *platform);
    const Thread& subject = carrier == &self ? *platform : *platform->running;
    const bool is_there = carrier == &self ? vm_thread_of(self) != nullptr
                                           : &subject != platform && subject.java_thread == &self;
    if (!is_there) return nullptr;
    stack = visible_activations(subject,
                                options.max_stack_trace_depth > 0 ? options.max_stack_trace_depth : SIZE_MAX);
  }
  return TRY(new_stack_trace(thread, stack));
}

constexpr Binding kTable[] = {
    in_class("java/lang/Thread"),
    bind_register_natives(),
    bind_static<"currentThread", "()Ljava/lang/Thread;", current_thread>(),
    bind_static<"yield", "()V", yield>().until(17),
    bind_static<"yield0", "()V", yield>().since(21),
    bind_static<"sleep", "(J)V", sleep_for_millis>().until(17),
    bind_static<"sleep0", "(J)V", sleep_for_nanos>().since(21).until(21),
    bind_static<"sleepNanos0", "(J)V", sleep_for_nanos>().since(25),
    bind_static<"holdsLock", "(Ljava/lang/Object;)Z", current_holds_lock>(),
    bind_static<"getThreads", "()[Ljava/lang/Thread;", live_java_threads>(),
    bind_static<"dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dump_threads>(),
    bind_static<"clearInterruptEvent", "()V", binding::do_nothing>(),  // only Windows has such an event
    bind_instance<"start0", "()V", start>(),
    bind_instance<"setPriority0", "(I)V", set_priority>(),
    bind_instance<"setNativeName", "(Ljava/lang/String;)V", set_native_name>(),
    bind_instance<"interrupt0", "()V", if_alive<wake>>(),

    in_class("java/lang/Thread").until(17),
    bind_instance<"stop0", "(Ljava/lang/Object;)V", stop>(),
    bind_instance<"suspend0", "()V", suspend_thread>(),
    bind_instance<"resume0", "()V", if_alive<resume>>(),

    in_class("java/lang/Thread").since(21),
    bind_static<"currentCarrierThread", "()Ljava/lang/Thread;", current_carrier>(),
    bind_instance<"setCurrentThread", "(Ljava/lang/Thread;)V", set_current_thread>(),
    bind_static<"getNextThreadIdOffset", "()J", address_of_next_id>(),
    bind_instance<"getStackTrace0", "()Ljava/lang/Object;", stack_trace>(),

    in_class("java/lang/Object"),
    bind_instance<"wait", "(J)V", monitor_wait>().until(17),
    bind_instance<"wait0", "(J)V", monitor_wait>().since(21),
    bind_instance<"notify", "()V", monitor_notify>(),
    bind_instance<"notifyAll", "()V", monitor_notify_all>(),
};

}  // namespace

extern constexpr Bindings kThreadBindings = kTable;

Thread* vm_thread_of(Object& java_thread) { return kVmThread(java_thread); }
std::optional<ThreadStatus> platform_status(Object& java_thread) {
  const jint status = kStatus(java_thread);
  return status != 0 ? std::optional(static_cast<ThreadStatus>(status)) : std::nullopt;
}
jlong thread_id(Object& java_thread) { return kId(java_thread); }
jint thread_priority(Object& java_thread) { return kPriority(java_thread); }
bool is_daemon(Object& java_thread) { return kIsDaemon(java_thread); }
Object* thread_group(Object& java_thread) { return kGroup(java_thread); }
Object& system_thread_group() { return *system_group; }
std::string thread_name(Object& java_thread) { return to_utf8(*kName(java_thread)); }

Result<Array*> live_java_threads(Thread& thread) {
  const RootVector<Thread*> threads = live_threads();
  Array* objects = TRY(kThread.allocate_array(thread, threads.size()));
  for (size_t i = 0; i < threads.size(); i++) element(*objects, i) = threads[i]->object;
  return objects;
}

Result<void> create_main_thread(Thread& thread) {
  const Class& thread_class = *TRY(kThread.load(thread));
  const Class& status_holder = java_version == 17 ? thread_class : *TRY(kSettings.load(thread));
  thread_layout = {.holder = java_version == 17 ? 0 : field_offset(thread_class, "holder"),
                   .status = field_offset(status_holder, "threadStatus"),
                   .interrupted = field_offset(thread_class, "interrupted")};
  system_group = keep_forever(TRY(kNewSystemGroup.construct(thread)));
  main_group = keep_forever(TRY(kNewGroup.construct(thread, system_group, TRY(new_string(thread, "main")))));
  return construct_own_object(thread, "main", main_group,
                              /*is_daemon=*/false);  // System.initPhase1 adds it to the group
}

Result<void> create_thread_object(Thread& thread, const char* name, Object* group, bool is_daemon) {
  if (group == nullptr) group = main_group;
  TRY(construct_own_object(thread, name, group, is_daemon));
  TRY(add_to_group(thread, *group, *thread.object));
  announce_start(thread);
  return {};
}

Result<void> start_service_thread(Thread& thread, std::string_view name, void (*body)(Thread&)) {
  Object* object = TRY(kNewNamedThread.construct(thread, system_group, TRY(new_string(thread, name))));
  return start_daemon(thread, *object, kServicePriority, body);
}

Result<void> start_daemon(Thread& thread, Object& java_thread, jint priority, void (*body)(Thread&)) {
  kIsDaemon(java_thread) = true;
  kPriority(java_thread) = priority;
  TRY(add_to_group(thread, *kGroup(java_thread), java_thread));
  return launch(thread, java_thread, body);
}

void end_java_thread(Thread& thread) {
  if (thread.object == nullptr) return;
  Object& object = *thread.object;
  if (Object* exception = thread.take_exception()) report_uncaught(thread, exception);
  if (!kExit.call(thread, &object).ok()) thread.take_exception();
  if (ToolEvents* tools = tool_events) tools->thread_ending(thread);
  release_all_locks(thread);
  count_as_ended(thread);

  monitor_enter(thread, object);
  set_status(thread, ThreadStatus::Terminated);
  kVmThread(object) = nullptr;
  (void)monitor_notify_all(thread, object);
  (void)monitor_exit(thread, object);
  JniEnvironment::release(thread);
}

void shut_down_java(Thread& thread) {
  wait_for_non_daemon_threads(thread);
  if (!kShutDown.call(thread).ok()) thread.take_exception();
}

}  // namespace tamp
