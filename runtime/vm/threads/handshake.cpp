// A request is a flag on the target, set before its two limits are moved. `Thread::poll` puts the limits back
// before it reads the flags, so no request is missed.
#include "runtime/vm/threads/handshake.h"

#include <algorithm>

#include "runtime/base/options.h"
#include "runtime/base/tuning.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/meta/method.h"
#include "runtime/object/write_barrier.h"
#include "runtime/vm/execution/outdated_code.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/threads/parking.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

thread_local std::atomic<bool> has_memory_fault = false;
std::atomic<uint32_t> resumptions = 0;  // the futex of all suspended threads

// Otherwise only a race shows whether a poll knows its roots.
void stress_next_poll(Thread& thread, CallerHolds holds) {
  static std::atomic<unsigned> polls = 0;
  request_poll(thread);
  if (++polls % tuning::kPollsPerStressCollection != 0) return;
  const Safepoint safepoint(thread, holds);
  heap::collect_young_objects();
}

Result<void> answer(Thread& thread, CallerHolds holds) {
  const StackBounds& bounds = thread.bounds;
  if (thread.stack_limit == bounds.machine_limit && thread.slot_limit == bounds.slot_limit) return {};
  thread.stack_limit = bounds.machine_limit;
  thread.slot_limit = bounds.slot_limit;
  stop_if_asked(thread, holds);
  if (options.jit.stress.polls) stress_next_poll(thread, holds);
  if (thread.is_suspended) {
    const OutsideJava until_resumed(thread, holds);
  }
  if (thread.outdated_exit != nullptr) leave_outdated_frames(thread);
  const bool has_faulted = has_memory_fault.exchange(false);
  if (Object* throwable = thread.asynchronous_exception.exchange(nullptr)) return thread.raise(throwable);
  if (has_faulted)
    return thread.raise(JavaError::Internal, "a fault occurred in an unsafe memory access operation");
  return {};
}

// By how many bytes the fuller of the two stacks is over its limit.
intptr_t overflow(const StackBounds& bounds, const void* slots_end) {
  const uintptr_t machine = bounds.machine_limit - reinterpret_cast<uintptr_t>(stack_pointer());
  const uintptr_t slots = reinterpret_cast<uintptr_t>(slots_end) - bounds.slot_limit;
  return std::max(static_cast<intptr_t>(machine), static_cast<intptr_t>(slots));
}

// Such a method, in the library's locks, must not be left half done (JEP 270).
bool is_in_reserved_stack_method(const Thread& thread) {
  StackWalk walk(thread);
  for (int depth = 0; !walk.done() && depth < tuning::kReservedStackFrames; walk.next(), depth++) {
    if (walk->method->may_use_reserved_stack) return true;
    if (walk->method->ends_reserved_stack) break;
  }
  return false;
}

}  // namespace

void serve_requests(Thread& thread, CallerHolds holds) { (void)answer(thread, holds); }

Result<void> Thread::poll(CallerHolds holds, const void* slots_end) {
  TRY(answer(*this, holds));
  const intptr_t excess = overflow(bounds, slots_end);
  if (excess <= 0 || (excess <= tuning::kReservedStackBytes && is_in_reserved_stack_method(*this))) return {};
  return raise(JavaError::StackOverflow);
}

void throw_asynchronously(Thread& target, Object& throwable) {
  pin_until_old(throwable);  // a minor collection passes over a dormant thread
  target.asynchronous_exception = &throwable;
  request_poll(target);
  wake(target);
}

void suspend(Thread& target) {
  target.is_suspended = true;
  request_poll(target);
}

void resume(Thread& target) {
  target.is_suspended = false;
  resumptions++;
  futex_wake_all(resumptions);
}

// It may have been woken to take a lock, and then another thread must get that chance.
void wait_while_suspended(Thread& thread) {
  if (thread.awaited_monitor != nullptr) futex_wake_all(thread.awaited_monitor->lock);
  for (uint32_t seen = resumptions; thread.is_suspended; seen = resumptions) futex_wait(resumptions, seen);
}

void throw_memory_fault_later() {
  has_memory_fault = true;
  request_poll(Thread::current());
}

bool is_memory_fault_pending() { return has_memory_fault; }

}  // namespace tamp
