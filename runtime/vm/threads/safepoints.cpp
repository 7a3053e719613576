// A stopper sets `safepoint_target` and then reads each thread's activity. A thread that enters Java sets its
// activity and then reads the target. So one of the two sees the other.
#include "runtime/vm/threads/safepoints.h"

#include <unistd.h>

#include "runtime/base/system/futex.h"
#include "runtime/base/tuning.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

// Odd while a safepoint is under way. It is the lock of stoppers, and the futex of all who wait for one to
// end.
std::atomic<uint32_t> phase = 0;
std::atomic<uint32_t> sleepers = 0;
std::atomic<uint32_t> held_threads = 0;

bool is_under_way(uint32_t some_phase) { return some_phase % 2 != 0; }

template <typename Condition>
bool yield_briefly_until(Condition is_done) {
  return yield_until(is_done, Deadline::after_nanos(tuning::kSafepointYieldNanos));
}

void wait_for_next_phase(uint32_t seen) {
  if (yield_briefly_until([&] { return phase != seen; })) return;
  sleepers++;
  futex_wait(phase, seen);
  sleepers--;
}

void become_the_stopper(Thread& caller) {
  // Or one safepoint after another could keep the other threads from ever running.
  if (held_threads != 0) yield_briefly_until([] { return held_threads == 0 || is_under_way(phase); });
  for (uint32_t seen = phase; is_under_way(seen) || !phase.compare_exchange_strong(seen, seen + 1);
       seen = phase) {
    caller.leave_java();
    if (is_under_way(seen)) wait_for_next_phase(seen);
    caller.enter_java();
  }
}

// A thread does not announce that it has left Java, which keeps every call to native code cheap.
void wait_until_outside_java(const Thread& target) {
  constexpr int kPauseMicros = 50;
  const auto is_outside = [&] { return !target.running.load()->is_in_java(); };
  if (yield_briefly_until(is_outside)) return;
  while (!is_outside()) usleep(kPauseMicros);
}

}  // namespace

void Safepoint::begin(Thread& caller, Thread* only_target) {
  become_the_stopper(caller);
  safepoint_target = only_target != nullptr ? only_target : kAllThreads;
  std::vector<Thread*> running = only_target != nullptr ? std::vector{only_target} : threads_in_java();
  std::erase(running, caller.platform);
  for (Thread* target : running) request_poll(*target->running);
  for (const Thread* target : running) wait_until_outside_java(*target);
}

Safepoint::~Safepoint() {
  safepoint_target = nullptr;
  phase++;
  if (sleepers != 0) futex_wake_all(phase);
}

bool wait_for_other_safepoint(Thread& thread, CallerHolds holds) {
  const uint32_t seen = phase;
  if (!is_under_way(seen)) return false;
  const OutsideJava outside(thread, holds);
  wait_for_next_phase(seen);
  return true;
}

void Thread::wait_while_stopped() {
  held_threads++;
  do {
    leave_java();
    for (uint32_t seen = phase; must_stop(); seen = phase) wait_for_next_phase(seen);
    if (is_suspended) {
      held_threads--;
      wait_while_suspended(*this);
      held_threads++;
    }
    activity = Activity::InJava;
  } while (must_stop() || is_suspended);
  held_threads--;
}

}  // namespace tamp
