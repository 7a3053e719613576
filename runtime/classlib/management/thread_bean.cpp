// The natives behind ThreadMXBean. They name threads by their Java ids, with 0 for the current one.
#include <algorithm>

#include "runtime/base/system/machine.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/management/management.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/classlib/threads/thread_dump.h"
#include "runtime/classlib/values.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

constexpr KnownClass kThreadInfo = {"java/lang/management/ThreadInfo"};
constexpr KnownMethod kNewThreadInfo = {
    kThreadInfo, "<init>",
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
    "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

// The library answers -1 while one of these is off. Measuring costs nothing, so it goes on.
std::atomic<bool> reports_cpu_time = true;
std::atomic<bool> reports_allocation = true;

// Null for each id that no live thread has.
RootVector<Thread*> threads_with_ids(Thread& current, std::span<const jlong> ids) {
  const RootVector<Thread*> live = live_threads();
  RootVector<Thread*> found;
  for (const jlong id : ids) {
    const auto match =
        std::find_if(live.begin(), live.end(), [&](Thread* each) { return thread_id(*each->object) == id; });
    found.push_back(id == 0 ? &current : match != live.end() ? *match : nullptr);
  }
  return found;
}

template <int ThreadCounts::*Count>
jint count_threads(Thread& /*thread*/, Object& /*bean*/) {
  return thread_counts().*Count;
}
jlong started_threads(Thread& /*thread*/, Object& /*bean*/) { return thread_counts().started; }
void reset_peak(Thread& /*thread*/) { reset_peak_thread_count(); }

// --- Measures ---

template <CpuClock Clock>
jlong cpu_time(Thread& /*caller*/, Thread& target) {
  return cpu_nanos(target.system_id, Clock);
}

jlong allocation(Thread& caller, Thread& target) {
  const Safepoint stopped(caller, target);
  return static_cast<jlong>(target.mutator.allocated_bytes());
}

jlong total_allocation(Thread& /*thread*/) { return heap::statistics().allocated_bytes; }

using Measure = jlong (*)(Thread& caller, Thread& target);

template <Measure Read>
jlong measure(Thread& thread, jlong id) {
  Thread* target = id == 0 ? &thread : threads_with_ids(thread, {&id, 1}).front();
  return target != nullptr ? Read(thread, *target) : -1;
}

template <Measure Read>
void measure_each(Thread& thread, Array& ids, Array& results) {
  for (jint i = 0; i < ids.length; i++)
    results.data<jlong>()[i] = measure<Read>(thread, ids.data<jlong>()[i]);
}

void reset_wait_times(Thread& thread, jlong id) {
  for (Thread* target : id == 0 ? live_threads() : threads_with_ids(thread, {&id, 1})) {
    if (target != nullptr) target->blocked.nanos = target->waited.nanos = target->status_since = 0;
  }
}

// --- ThreadInfo ---

jint state_bits(const ThreadSnapshot& snapshot) {
  constexpr jint kSuspended = 0x100000, kInNative = 0x400000;
  return static_cast<jint>(snapshot.status) | (snapshot.thread->is_suspended ? kSuspended : 0) |
         (snapshot.is_in_native_code ? kInNative : 0);
}

jlong millis_of(const WaitRecord& record) { return measures_waits ? record.nanos / kNanosPerMilli : -1; }

Result<Object*> new_thread_info(Thread& thread, const ThreadSnapshot& snapshot,
                                RootVector<Object*> synchronizers) {
  const Thread& subject = *snapshot.thread;
  std::erase_if(synchronizers, [&](Object* lock) { return synchronizer_owner(*lock) != subject.object; });

  const auto held = static_cast<jint>(snapshot.held_monitors.size());
  Array* monitors = TRY(known::kObject.allocate_array(thread, held));
  Array* depths = TRY(allocate_array(thread, primitive_array_class(Type::Int), held));
  for (jint i = 0; i < held; i++) {
    element(*monitors, i) = snapshot.held_monitors[i].object;
    depths->data<jint>()[i] = snapshot.held_monitors[i].depth;
  }

  const AwaitedLock lock = awaited_lock(snapshot);
  Array* trace = TRY(new_stack_trace(thread, snapshot.stack));
  Array* owned = TRY(new_array_of(thread, known::kObject, synchronizers));
  return kNewThreadInfo.construct(thread, subject.object, state_bits(snapshot), lock.object, lock.owner,
                                  snapshot.blocked.count, millis_of(snapshot.blocked), snapshot.waited.count,
                                  millis_of(snapshot.waited), trace, monitors, depths, owned);
}

// Without `ids`, it describes all threads. A negative depth means no limit.
Result<Array*> describe_threads(Thread& thread, Array* ids, bool with_monitors, bool with_synchronizers,
                                jint max_depth) {
  const RootVector<Thread*> targets = ids ? threads_with_ids(thread, ids->elements<jlong>()) : live_threads();
  const RootVector<Object*> synchronizers =
      with_synchronizers ? owned_synchronizers(thread) : RootVector<Object*>();
  const SnapshotOptions wanted = {.max_depth = static_cast<size_t>(max_depth),
                                  .finds_held_monitors = with_monitors};
  RootVector<Object*> infos;
  for (const ThreadSnapshot& snapshot : take_snapshots(thread, targets, wanted)) {
    if (snapshot.thread != nullptr) {
      infos.push_back(TRY(new_thread_info(thread, snapshot, synchronizers)));
    } else if (ids != nullptr) {
      infos.push_back(nullptr);
    }
  }
  return new_array_of(thread, kThreadInfo, infos);
}

Result<void> describe_threads_into(Thread& thread, Array& ids, jint max_depth, Array& infos) {
  Array* described =
      TRY(describe_threads(thread, &ids, /*with_monitors=*/false, /*with_synchronizers=*/false, max_depth));
  for (jint i = 0; i < ids.length; i++) element(infos, i) = element(*described, i);
  return {};
}

// Null if there are none.
template <LockKinds Kinds>
Result<Array*> deadlocked_threads(Thread& thread) {
  const RootVector<ThreadSnapshot> snapshots = take_snapshots(thread, live_threads(), {.max_depth = 0});
  RootVector<Object*> members;
  for (const Deadlock& deadlock : find_deadlocks(snapshots, Kinds)) {
    for (const ThreadSnapshot* member : deadlock) members.push_back(member->thread->object);
  }
  return members.empty() ? Result<Array*>(nullptr) : new_array_of(thread, known::kThread, members);
}

constexpr Binding kTable[] = {
    in_class("sun/management/VMManagementImpl"),
    bind_instance<"isThreadContentionMonitoringEnabled", "()Z", read_switch<measures_waits>>(),
    bind_instance<"isThreadCpuTimeEnabled", "()Z", read_switch<reports_cpu_time>>(),
    bind_instance<"isThreadAllocatedMemoryEnabled", "()Z", read_switch<reports_allocation>>(),
    bind_instance<"getTotalThreadCount", "()J", started_threads>(),
    bind_instance<"getLiveThreadCount", "()I", count_threads<&ThreadCounts::live>>(),
    bind_instance<"getPeakThreadCount", "()I", count_threads<&ThreadCounts::peak>>(),
    bind_instance<"getDaemonThreadCount", "()I", count_threads<&ThreadCounts::daemons>>(),

    in_class("sun/management/ThreadImpl"),
    bind_static<"setThreadContentionMonitoringEnabled0", "(Z)V", set_switch<measures_waits>>(),
    bind_static<"setThreadCpuTimeEnabled0", "(Z)V", set_switch<reports_cpu_time>>(),
    bind_static<"setThreadAllocatedMemoryEnabled0", "(Z)V", set_switch<reports_allocation>>(),
    bind_static<"resetPeakThreadCount0", "()V", reset_peak>(),
    bind_static<"resetContentionTimes0", "(J)V", reset_wait_times>(),
    bind_static<"getThreads", "()[Ljava/lang/Thread;", live_java_threads>(),
    bind_static<"getThreadTotalCpuTime0", "(J)J", measure<cpu_time<CpuClock::Total>>>(),
    bind_static<"getThreadTotalCpuTime1", "([J[J)V", measure_each<cpu_time<CpuClock::Total>>>(),
    bind_static<"getThreadUserCpuTime0", "(J)J", measure<cpu_time<CpuClock::User>>>(),
    bind_static<"getThreadUserCpuTime1", "([J[J)V", measure_each<cpu_time<CpuClock::User>>>(),
    bind_static<"getThreadAllocatedMemory0", "(J)J", measure<allocation>>(),
    bind_static<"getThreadAllocatedMemory1", "([J[J)V", measure_each<allocation>>(),
    bind_static<"getTotalThreadAllocatedMemory", "()J", total_allocation>(),
    bind_static<"getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V", describe_threads_into>(),
    bind_static<"dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;", describe_threads>(),
    bind_static<"findMonitorDeadlockedThreads0", "()[Ljava/lang/Thread;",
                deadlocked_threads<LockKinds::Monitors>>(),
    bind_static<"findDeadlockedThreads0", "()[Ljava/lang/Thread;",
                deadlocked_threads<LockKinds::MonitorsAndSynchronizers>>(),
};

}  // namespace

extern constexpr Bindings kThreadBeanBindings = kTable;

}  // namespace tamp
