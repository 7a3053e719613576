// What Java 25 asks about each thread, virtual or not, when it writes a thread dump to a file.
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/threads/thread_snapshot.h"
#include "runtime/classlib/threads/virtual_threads.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

constexpr KnownField<Object*> kThreadName = {known::kThread, "name"},
                              kParkBlocker = {known::kThread, "parkBlocker"};

constexpr KnownClass kReport = {"jdk/internal/vm/ThreadSnapshot"};
constexpr KnownField<Object*> kName = {kReport, "name"}, kCarrier = {kReport, "carrierThread"},
                              kStack = {kReport, "stackTrace"}, kLocks = {kReport, "locks"},
                              kBlocker = {kReport, "blockerObject"};
constexpr KnownField<jint> kStatus = {kReport, "threadStatus"},
                           kBlockerKind = {kReport, "blockerTypeOrdinal"};
enum : jint { kParkedOn, kWaitingToLock, kWaitingOn };

constexpr KnownClass kLock = {"jdk/internal/vm/ThreadSnapshot$ThreadLock"};
constexpr KnownField<jint> kLockDepth = {kLock, "depth"};
constexpr KnownField<Object*> kLockedObject = {kLock, "obj"};

Result<Array*> new_locks(Thread& thread, std::span<const HeldMonitor> monitors) {
  Array* locks = TRY(kLock.allocate_array(thread, monitors.size()));
  for (size_t i = 0; i < monitors.size(); i++) {
    Object* lock = TRY(kLock.allocate(thread));
    kLockDepth(*lock) = monitors[i].depth;
    kLockedObject(*lock) = monitors[i].object;
    element(*locks, i) = lock;
  }
  return locks;
}

// Null for a thread that has ended.
Result<Object*> report_on(Thread& thread, Object& subject) {
  Object& report = *TRY(kReport.allocate(thread));
  ThreadSnapshot snapshot;
  {
    const Safepoint stopped(thread);
    const std::optional<ThreadStatus> status = status_of(subject);
    if (status == ThreadStatus::Terminated) return nullptr;
    if (Thread* target = thread_behind(subject))
      snapshot = snapshot_of(*target, {.finds_held_monitors = true});
    Object* monitor = snapshot.awaited_monitor;
    kName(report) = kThreadName(subject).load();
    kStatus(report) = status ? static_cast<jint>(*status) : 0;
    kCarrier(report) = is_virtual_thread(&subject) ? carrier_of(subject) : nullptr;
    kBlocker(report) = monitor != nullptr ? monitor : kParkBlocker(subject).load();
    kBlockerKind(report) = monitor == nullptr                ? kParkedOn
                           : status == ThreadStatus::Blocked ? kWaitingToLock
                                                             : kWaitingOn;
  }
  kStack(report) = TRY(new_stack_trace(thread, snapshot.stack));
  kLocks(report) = TRY(new_locks(thread, snapshot.held_monitors));
  return &report;
}

constexpr Binding kTable[] = {
    in_class(kReport.name).since(25),
    bind_static<"create", "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;", report_on>(),
};

}  // namespace

extern constexpr Bindings kThreadReportBindings = kTable;

}  // namespace tamp
