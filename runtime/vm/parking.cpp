#include "runtime/vm/parking.h"

#include "runtime/base/machine.h"
#include "runtime/object/object.h"

namespace tamp {
namespace {

std::atomic<bool>& interrupt_flag(Object& java_thread) {
  return java_thread.at<std::atomic<bool>>(thread_layout.interrupted);
}

}  // namespace

void set_status(Thread& thread, ThreadStatus status) {
  thread.status = status;
  if (thread.object != nullptr) thread.object->at<ThreadStatus>(thread_layout.status) = status;
}

StatusScope::StatusScope(Thread& thread, ThreadStatus status, Object* monitor)
    : thread_(thread),
      record_(status == ThreadStatus::Blocked ? thread.blocked : thread.waited),
      start_nanos_(measures_waits ? monotonic_nanos() : 0) {
  record_.count++;
  thread.awaited_monitor = monitor;
  set_status(thread, status);
}

StatusScope::~StatusScope() {
  set_status(thread_, ThreadStatus::Runnable);
  thread_.awaited_monitor = nullptr;
  if (start_nanos_ != 0) record_.nanos += monotonic_nanos() - start_nanos_;
}

void wake(Thread& thread) {
  if (thread.is_asleep.exchange(0) != 0) futex_wake_one(thread.is_asleep);
}

bool is_disturbed(const Thread& thread) {
  return (thread.object != nullptr && interrupt_flag(*thread.object)) ||
         thread.asynchronous_exception != nullptr;
}

Result<void> throw_if_disturbed(Thread& thread, std::string_view message) {
  if (!is_disturbed(thread)) return {};
  if (Object* throwable = thread.asynchronous_exception.exchange(nullptr)) return thread.raise(throwable);
  interrupt_flag(*thread.object) = false;
  return message.empty() ? thread.raise(JavaError::Interrupted)
                         : thread.raise(JavaError::Interrupted, message);
}

Result<void> sleep(Thread& thread, jlong millis) {
  if (millis < 0) return thread.raise(JavaError::IllegalArgument, "timeout value is negative");
  {
    const StatusScope sleeping(thread, ThreadStatus::Sleeping);
    sleep_until(
        thread, [&] { return is_disturbed(thread); }, Deadline::after_millis(millis));
  }
  TRY(thread.poll());  // it may have been suspended meanwhile
  return throw_if_disturbed(thread, "sleep interrupted");
}

void park(Thread& thread, ThreadStatus status, Deadline deadline) {
  if (thread.has_permit.exchange(false) || is_disturbed(thread)) return;
  const StatusScope parked(thread, status);
  sleep_until(
      thread, [&] { return thread.has_permit || is_disturbed(thread); }, deadline);
  thread.has_permit = false;
}

void unpark(Thread& thread) {
  thread.has_permit = true;
  wake(thread);
}

}  // namespace tamp
