// The one thread that runs the optimiser, and the queue that it serves. The thread has no Java object and is
// in no list that a program can see. It starts with the first job, and waits for the next outside Java.
//
// Invariant: a method has at most one job, queued or under way, and `JitRecord::requests` is positive just
// then. The compiler's lock guards the queue. Only threads inside Java change it, since its jobs are roots.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/heap/roots.h"
#include "runtime/meta/method.h"
#include "runtime/vm/threads/caller_holds.h"

namespace tamp::jit {

class OptimizerThread {
 public:
  // It is called inside Java, without the lock.
  using Work = void (*)(Thread& thread, Method& method, int entry_bci);

  // At most one, which lives until the process ends.
  explicit OptimizerThread(Work work) : work_(work) { instance = this; }

  // If the method has a job already, that becomes more urgent instead. False if there is no thread to do it.
  // The caller holds the lock.
  [[nodiscard]] bool request(Method& method, int entry_bci);

  // The callers of these do not hold the lock.
  void wait_for(Thread& thread, Method& method);             // until it has no job
  void drop_queued_jobs(Thread& thread, CallerHolds holds);  // and wait for the one under way
  void shut_down();

 private:
  enum class State : uint8_t { NotStarted, Started, Refused, ShutDown };

  struct Job {
    Method* method = nullptr;
    int64_t entry_bci = 0;  // a whole word, since stale padding could pass for a pointer
  };

  void start();
  void serve(Thread& thread);
  void begin_most_urgent_job();
  void end_job();
  void forget_queued_jobs();
  void announce_change();
  // `is_done` is asked under the lock.
  template <typename Condition>
  void wait_until(Thread& thread, CallerHolds holds, Condition is_done);

  static inline OptimizerThread* instance = nullptr;

  const Work work_;
  State state_ = State::NotStarted;
  RootVector<Job> jobs_;
  bool is_working_ = false;  // on the first job
  uint64_t jobs_ended_ = 0;
  std::atomic<uint32_t> changes_ = 0;  // the futex of all who wait
};

}  // namespace tamp::jit
