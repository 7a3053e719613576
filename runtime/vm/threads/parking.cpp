#include "runtime/vm/threads/parking.h"

#include "runtime/base/system/machine.h"
#include "runtime/object/heap_ref.h"
#include "runtime/object/object.h"

namespace tamp {
namespace {

std::atomic<bool>& interrupt_flag(Object& java_thread) {
  return java_thread.at<std::atomic<bool>>(thread_layout.interrupted);
}

// Null for a status that is not counted.
WaitRecord* record_of(Thread& thread, ThreadStatus status) {
  if (status == ThreadStatus::Runnable || status == ThreadStatus::Terminated) return nullptr;
  return status == ThreadStatus::Blocked ? &thread.blocked : &thread.waited;
}

void count_change(Thread& thread, WaitRecord* ended, WaitRecord* begun) {
  const int64_t now = measures_waits ? monotonic_nanos() : 0;
  const int64_t since = std::exchange(thread.status_since, begun ? now : 0);
  if (ended && since != 0 && now != 0) ended->nanos += now - since;
  if (begun) begun->count++;
}

}  // namespace

// A waiter and the thread that notifies it may both find it blocked, and only the first counts that.
void set_status(Thread& subject, ThreadStatus status) {
  Thread& thread = *subject.platform;
  const ThreadStatus earlier = thread.status.exchange(status);
  if (earlier != status) count_change(thread, record_of(thread, earlier), record_of(thread, status));
  Object* holder = thread.object;
  if (holder != nullptr && thread_layout.holder != 0) holder = HeapRef(*holder, thread_layout.holder);
  if (holder != nullptr) holder->at<ThreadStatus>(thread_layout.status) = status;
}

WaitRecord up_to_now(Thread& thread, const WaitRecord& record) {
  const int64_t since = thread.status_since;
  const bool is_under_way = since != 0 && record_of(thread, thread.status) == &record;
  return {record.count, record.nanos + (is_under_way ? monotonic_nanos() - since : 0)};
}

StatusScope::StatusScope(Thread& thread, ThreadStatus status, Object* monitor) : thread_(thread) {
  thread.awaited_monitor = monitor;
  set_status(thread, status);
}

StatusScope::~StatusScope() {
  set_status(thread_, ThreadStatus::Runnable);
  thread_.awaited_monitor = nullptr;
}

void wake(Thread& thread) {
  std::atomic<uint32_t>& is_asleep = thread.platform->is_asleep;
  if (is_asleep.exchange(0) != 0) futex_wake_one(is_asleep);
}

bool is_interrupt_pending(const Thread& thread) {
  return thread.platform->object != nullptr && interrupt_flag(*thread.platform->object);
}

void set_interrupt_pending(const Thread& thread, bool is_pending) {
  interrupt_flag(*thread.platform->object) = is_pending;
}

bool is_disturbed(const Thread& thread) {
  return is_interrupt_pending(thread) || thread.asynchronous_exception != nullptr;
}

Result<void> throw_if_disturbed(Thread& thread, std::string_view message) {
  if (!is_disturbed(thread)) return {};
  if (Object* throwable = thread.asynchronous_exception.exchange(nullptr)) return thread.raise(throwable);
  set_interrupt_pending(thread, false);
  return message.empty() ? thread.raise(JavaError::Interrupted)
                         : thread.raise(JavaError::Interrupted, message);
}

Result<void> sleep(Thread& thread, Deadline deadline) {
  {
    const StatusScope sleeping(thread, ThreadStatus::Sleeping);
    sleep_until(
        thread, CallerHolds::Nothing, [&] { return is_disturbed(thread); }, deadline);
  }
  TRY(thread.poll(CallerHolds::Nothing));  // it may have been suspended meanwhile
  return throw_if_disturbed(thread, "sleep interrupted");
}

void park(Thread& thread, ThreadStatus status, Deadline deadline) {
  std::atomic<bool>& has_permit = thread.platform->has_permit;
  if (has_permit.exchange(false) || is_disturbed(thread)) return;
  const StatusScope parked(thread, status);
  sleep_until(
      thread, CallerHolds::Nothing, [&] { return has_permit || is_disturbed(thread); }, deadline);
  has_permit = false;
}

void unpark(Thread& thread) {
  thread.has_permit = true;
  wake(thread);
}

}  // namespace tamp
