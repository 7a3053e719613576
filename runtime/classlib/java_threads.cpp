// The life and the natives of java.lang.Thread.
// Invariant: `eetop` points to the VM's Thread exactly while the Java thread is alive.
#include "runtime/classlib/java_threads.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/base/options.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/boot_steps.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/stack_trace.h"
#include "runtime/classlib/thread_snapshot.h"
#include "runtime/jni/environment.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

using known::kThread, known::kThreadGroup;

constexpr KnownField<std::atomic<Thread*>> kVmThread = {kThread, "eetop"};
constexpr KnownField<Object*> kName = {kThread, "name"};
constexpr KnownField<jint> kPriority = {kThread, "priority"};
constexpr KnownField<bool> kIsDaemon = {kThread, "daemon"};
constexpr KnownField<bool> kIsStillborn = {kThread, "stillborn"};
constexpr KnownField<jlong> kStackSize = {kThread, "stackSize"};
constexpr KnownField<jlong> kId = {kThread, "tid"};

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
  thread.object = &object;
  kVmThread(object) = &thread;
  set_status(thread, ThreadStatus::Runnable);
  count_as_started(thread, kIsDaemon(object));
}

// The constructor copies its settings from the current thread, which is the very object under construction.
Result<void> construct_own_object(Thread& thread, const char* name, Object* group, bool is_daemon) {
  Object& object = *(thread.object = TRY(kThread.allocate(thread)));
  kPriority(object) = kNormalPriority;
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
    object.at<jint>(thread_layout.status) = 0;
  }
  return thread.raise(
      JavaError::OutOfMemory,
      "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void report_uncaught(Thread& thread, Object* exception) {
  if (kDispatchUncaught.call(thread, thread.object, exception).ok()) return;
  const std::string complaint =
      fmt::format("\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
                  thread.take_exception()->type().java_name(), thread_name(*thread.object));
  std::fputs(complaint.c_str(), stderr);
}

// --- Natives ---

Object* current_thread() { return Thread::current().object; }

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
  const Slot receiver = Slot::of(&object);
  if (const Result<Method*> run = kRun.select(thread, object); run.ok() && !kIsStillborn(object))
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

constexpr Binding kTable[] = {
    in_class("java/lang/Thread"),
    bind_register_natives(),
    bind_static<"currentThread", "()Ljava/lang/Thread;", current_thread>(),
    bind_static<"yield", "()V", yield>(),
    bind_static<"sleep", "(J)V", static_cast<Result<void> (*)(Thread&, jlong)>(sleep)>(),
    bind_static<"holdsLock", "(Ljava/lang/Object;)Z", current_holds_lock>(),
    bind_static<"getThreads", "()[Ljava/lang/Thread;", live_java_threads>(),
    bind_static<"dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dump_threads>(),
    bind_static<"clearInterruptEvent", "()V", binding::do_nothing>(),  // only Windows has such an event
    bind_instance<"start0", "()V", start>(),
    bind_instance<"setPriority0", "(I)V", set_priority>(),
    bind_instance<"setNativeName", "(Ljava/lang/String;)V", set_native_name>(),
    bind_instance<"interrupt0", "()V", if_alive<wake>>(),
    bind_instance<"stop0", "(Ljava/lang/Object;)V", stop>(),
    bind_instance<"suspend0", "()V", suspend_thread>(),
    bind_instance<"resume0", "()V", if_alive<resume>>(),

    in_class("java/lang/Object"),
    bind_instance<"wait", "(J)V", monitor_wait>(),
    bind_instance<"notify", "()V", monitor_notify>(),
    bind_instance<"notifyAll", "()V", monitor_notify_all>(),
};

}  // namespace

extern constexpr Bindings kThreadBindings = kTable;

Thread* vm_thread_of(Object& java_thread) { return kVmThread(java_thread); }
jlong thread_id(Object& java_thread) { return kId(java_thread); }
jint thread_priority(Object& java_thread) { return kPriority(java_thread); }
std::string thread_name(Object& java_thread) { return to_utf8(*kName(java_thread)); }

Result<Array*> live_java_threads(Thread& thread) {
  const RootVector<Thread*> threads = live_threads();
  Array* objects = TRY(kThread.allocate_array(thread, threads.size()));
  for (size_t i = 0; i < threads.size(); i++) element(*objects, i) = threads[i]->object;
  return objects;
}

Result<void> create_main_thread(Thread& thread) {
  const Class& thread_class = *TRY(kThread.load(thread));
  thread_layout = {.status = field_offset(thread_class, "threadStatus"),
                   .interrupted = field_offset(thread_class, "interrupted")};
  system_group = keep_forever(TRY(kNewSystemGroup.construct(thread)));
  main_group = keep_forever(TRY(kNewGroup.construct(thread, system_group, TRY(new_string(thread, "main")))));
  return construct_own_object(thread, "main", main_group, false);  // System.initPhase1 adds it to the group
}

Result<void> create_thread_object(Thread& thread, const char* name, Object* group, bool is_daemon) {
  if (group == nullptr) group = main_group;
  TRY(construct_own_object(thread, name, group, is_daemon));
  TRY(kAddToGroup.call(thread, group, thread.object));
  return {};
}

Result<void> start_service_thread(Thread& thread, std::string_view name, void (*body)(Thread&)) {
  Object* object = TRY(kNewNamedThread.construct(thread, system_group, TRY(new_string(thread, name))));
  kIsDaemon(*object) = true;
  kPriority(*object) = kServicePriority;
  TRY(kAddToGroup.call(thread, system_group, object));
  return launch(thread, *object, body);
}

void end_java_thread(Thread& thread) {
  if (thread.object == nullptr) return;
  Object& object = *thread.object;
  if (Object* exception = thread.take_exception()) report_uncaught(thread, exception);
  if (!kExit.call(thread, &object).ok()) thread.take_exception();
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
