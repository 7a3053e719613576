// JVMTI's raw monitors, which agents use on any system thread and in any phase.
// Invariant: a suspended thread takes none, since the thread that is to resume it may need it.

#include <pthread.h>

#include <list>
#include <mutex>

#include "runtime/base/system/futex.h"
#include "runtime/tooling/jvmti/functions.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/parking.h"

namespace tamp::jvmti {
namespace {

// Null in a callback during a collection, or on a thread that the VM does not know.
Thread* thread_outside_java() {
  Thread* thread = Thread::current_or_null;
  return thread != nullptr && !thread->is_in_java() ? thread : nullptr;
}

class RawMonitor {
 public:
  // Null if it is none, as far as that can be told.
  static RawMonitor* of(jrawMonitorID id) {
    auto* monitor = reinterpret_cast<RawMonitor*>(id);
    return monitor != nullptr && monitor->self_ == monitor ? monitor : nullptr;
  }
  ~RawMonitor() { self_ = nullptr; }

  bool is_owned() const { return owner_ == pthread_self(); }

  void enter() {
    if (is_owned())
      entries_++;
    else
      acquire(1);
  }

  void exit() {
    if (--entries_ == 0) release();
  }

  // Says whether an interrupt has ended the wait.
  bool wait(Deadline deadline) {
    Thread* thread = thread_outside_java();
    std::atomic<uint32_t> own_futex = 0;
    Waiter waiter = {thread != nullptr ? thread->platform->is_asleep : own_futex};
    const auto is_interrupted = [&] { return thread != nullptr && is_interrupt_pending(*thread); };
    waiters_.push_back(&waiter);
    const int entries = entries_;
    release();
    for (waiter.futex = 1; !waiter.is_notified && !is_interrupted() && !deadline.has_passed();
         waiter.futex = 1)
      futex_wait(waiter.futex, 1, deadline);
    waiter.futex = 0;
    acquire(entries);
    waiters_.remove(&waiter);
    if (waiter.is_notified || !is_interrupted()) return false;
    set_interrupt_pending(*thread, false);
    return true;
  }

  void notify(size_t most) {
    for (; most > 0 && !waiters_.empty(); most--, waiters_.pop_front()) {
      waiters_.front()->is_notified = true;
      waiters_.front()->futex = 0;
      futex_wake_one(waiters_.front()->futex);
    }
  }

  // Says whether no other thread has it.
  bool prepare_to_destroy() {
    if (!is_owned() && !mutex_.try_lock()) return false;
    release();
    return true;
  }

 private:
  struct Waiter {
    std::atomic<uint32_t>& futex;
    std::atomic<bool> is_notified = false;
  };

  void acquire(int entries) {
    Thread* thread = thread_outside_java();
    for (mutex_.lock(); thread != nullptr && thread->is_suspended; mutex_.lock()) {
      mutex_.unlock();
      wait_while_suspended(*thread);
    }
    owner_ = pthread_self();
    entries_ = entries;
  }

  void release() {
    owner_ = 0;
    mutex_.unlock();
  }

  std::atomic<const RawMonitor*> self_ = this;
  std::mutex mutex_;
  std::atomic<pthread_t> owner_ = 0;
  int entries_ = 0;
  std::list<Waiter*> waiters_;
};

Status check_owned(jrawMonitorID id) {
  if (RawMonitor::of(id) == nullptr) return JVMTI_ERROR_INVALID_MONITOR;
  return RawMonitor::of(id)->is_owned() ? kOk : JVMTI_ERROR_NOT_MONITOR_OWNER;
}

Status create(Environment& /*env*/, std::string_view /*name*/, jrawMonitorID& id) {
  id = reinterpret_cast<jrawMonitorID>(new RawMonitor());
  return kOk;
}

Status destroy(Environment& /*env*/, jrawMonitorID id) {
  if (RawMonitor::of(id) == nullptr) return JVMTI_ERROR_INVALID_MONITOR;
  if (!RawMonitor::of(id)->prepare_to_destroy()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
  delete RawMonitor::of(id);
  return kOk;
}

Status enter(Environment& /*env*/, jrawMonitorID id) {
  if (RawMonitor::of(id) == nullptr) return JVMTI_ERROR_INVALID_MONITOR;
  RawMonitor::of(id)->enter();
  return kOk;
}

Status leave(Environment& /*env*/, jrawMonitorID id) {
  TRY_STATUS(check_owned(id));
  RawMonitor::of(id)->exit();
  return kOk;
}

Status wait_on(Environment& /*env*/, jrawMonitorID id, jlong millis) {
  TRY_STATUS(check_owned(id));
  return RawMonitor::of(id)->wait(millis > 0 ? Deadline::after_millis(millis) : Deadline())
             ? JVMTI_ERROR_INTERRUPT
             : kOk;
}

template <size_t kMost>
Status notify(Environment& /*env*/, jrawMonitorID id) {
  TRY_STATUS(check_owned(id));
  RawMonitor::of(id)->notify(kMost);
  return kOk;
}

}  // namespace

void add_raw_monitor_functions(FunctionTable& table) {
  jvmtiInterface_1_& named = table.named;
  named.CreateRawMonitor = on_load_or_live<create>;
  named.DestroyRawMonitor = on_load_or_live<destroy>;
  named.RawMonitorEnter = anywhere<enter>;
  named.RawMonitorExit = anywhere<leave>;
  named.RawMonitorWait = anywhere<wait_on>;
  named.RawMonitorNotify = anywhere<notify<1>>;
  named.RawMonitorNotifyAll = anywhere<notify<SIZE_MAX>>;
}

}  // namespace tamp::jvmti
