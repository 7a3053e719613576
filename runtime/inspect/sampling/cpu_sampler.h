// Charges the CPU time of every Java thread to its stack. A timer on each thread's own CPU clock sends it
// SIGPROF, so a waiting thread is not disturbed. A sample weighs what the thread has used since its last.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <utility>

#include "runtime/base/spin_lock.h"
#include "runtime/inspect/compilation_report.h"
#include "runtime/inspect/sampling/call_tree.h"
#include "runtime/inspect/sampling/warm_up.h"

namespace tamp::inspect {

class CpuSampler {
 public:
  CpuSampler();  // at most one, which lives until the process ends

  // The thread has a SampledThread, and is the caller or is stopped.
  void add(Thread& platform);
  void remove(Thread& platform);

  // Only the time between these two calls counts. The chart of warming up begins at `origin_nanos`.
  void start(int64_t origin_nanos);
  void stop() { is_running_ = false; }

  // Compiling and collecting are too short to be sampled well, so they are timed instead.
  void begin_compiling();
  void end_compiling();
  void begin_collecting();
  void end_collecting();

  struct Harvest {
    const CallTree& samples;  // since the last harvest, and valid until the next
    int64_t overhead_nanos;   // likewise
    WarmUp warm_up;           // since the start
  };
  Harvest harvest();
  bool has_many_samples();

 private:
  static void on_signal(int number, siginfo_t* details, void* context);
  void sample(Thread& platform, const mcontext_t& interrupted);
  void charge_interlude(Step::Kind kind, int64_t nanos);

  std::atomic<bool> is_running_ = false;
  // What ended threads used after their last sample. The next to start inherits it, or threads that live for
  // less than a tick would count for too little.
  std::atomic<int64_t> unclaimed_nanos_ = 0;

  SpinLock lock_;  // over the rest; a thread takes it only where its own handler does nothing
  CallTree tree_, harvested_tree_;
  WarmUp warm_up_;
  int64_t uncharged_compiling_nanos_ = 0;
  int64_t overhead_nanos_ = 0;
};

}  // namespace tamp::inspect
