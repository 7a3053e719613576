#include "jit/optimizer_thread.h"

#include <algorithm>

#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/system/futex.h"
#include "runtime/heap/unloading.h"
#include "runtime/vm/threads/safepoints.h"
#include "runtime/vm/threads/threads.h"

namespace tamp::jit {

template <typename Condition>
void OptimizerThread::wait_until(Thread& thread, CallerHolds holds, Condition is_done) {
  for (;;) {
    const uint32_t seen = changes_;
    if (const std::lock_guard guard(compiler_lock); is_done()) return;
    const OutsideJava outside(thread, holds);
    futex_wait(changes_, seen);
  }
}

void OptimizerThread::announce_change() {
  changes_++;
  futex_wake_all(changes_);
}

// --- For the program's threads ---

bool OptimizerThread::request(Method& method, int entry_bci) {
  if (state_ == State::NotStarted) start();
  if (state_ != State::Started) return false;
  if (JitRecord::of(method).requests++ == 0) {
    jobs_.push_back({&method, entry_bci});
    announce_change();
  }
  return true;
}

void OptimizerThread::start() {
  const bool has_started =
      start_vm_thread(tuning::kOptimizerStackBytes, [](Thread& self) { instance->serve(self); });
  state_ = has_started ? State::Started : State::Refused;
}

void OptimizerThread::wait_for(Thread& thread, Method& method) {
  wait_until(thread, CallerHolds::Nothing, [&] { return JitRecord::of(method).requests == 0; });
}

void OptimizerThread::drop_queued_jobs(Thread& thread, CallerHolds holds) {
  uint64_t awaited = 0;
  {
    const std::lock_guard guard(compiler_lock);
    forget_queued_jobs();
    awaited = jobs_ended_ + (is_working_ ? 1 : 0);
  }
  wait_until(thread, holds, [&] { return jobs_ended_ >= awaited; });
}

void OptimizerThread::shut_down() {
  const std::lock_guard guard(compiler_lock);
  state_ = State::ShutDown;
  forget_queued_jobs();
}

// The collector scans the spare capacity too, so a job is cleared as it goes.
void OptimizerThread::forget_queued_jobs() {
  for (; jobs_.size() > (is_working_ ? 1U : 0U); jobs_.pop_back())
    JitRecord::of(*std::exchange(jobs_.back(), {}).method).requests = 0;
  announce_change();
}

// --- On the thread itself ---

void OptimizerThread::serve(Thread& thread) {
  pthread_setname_np(pthread_self(), "tamp optimiser");
  for (;;) {
    stop_if_asked(thread, CallerHolds::Nothing);
    wait_until(thread, CallerHolds::Nothing, [&] { return !jobs_.empty() || state_ == State::ShutDown; });
    std::unique_lock lock(compiler_lock);
    if (state_ == State::ShutDown) return;
    if (jobs_.empty()) continue;
    begin_most_urgent_job();
    const Job job = jobs_.front();
    lock.unlock();
    work_(thread, *job.method, static_cast<int>(job.entry_bci));
    lock.lock();
    end_job();
  }
}

// Code that waits goes on asking, so the method that has asked most often is the one that runs most.
void OptimizerThread::begin_most_urgent_job() {
  const auto urgency = [](const Job& job) { return JitRecord::of(*job.method).requests; };
  std::iter_swap(jobs_.begin(), std::ranges::max_element(jobs_, {}, urgency));
  is_working_ = true;
}

void OptimizerThread::end_job() {
  JitRecord::of(*jobs_.front().method).requests = 0;
  jobs_.front() = jobs_.back();
  jobs_.back() = {};
  jobs_.pop_back();
  is_working_ = false;
  jobs_ended_++;
  announce_change();
}

}  // namespace tamp::jit
