// Charges the CPU time of every Java thread to its stack. A timer on each thread's own CPU clock sends it
// SIGPROF, so a waiting thread is not disturbed. A sample weighs what the thread has used since its last.
#pragma once

#include <ucontext.h>

#include <csignal>

#include "runtime/base/spin_lock.h"
#include "runtime/inspect/call_tree.h"
#include "runtime/inspect/recorder.h"

namespace tamp::inspect {

class Sampler {
 public:
  explicit Sampler(CodeTest is_compiled);  // at most one, which lives until the process ends

  void add_current_thread();
  void remove_current_thread();

  // Only the time between these two calls counts. Afterwards the tree stands still.
  void start();
  void stop();

  // Compiling and collecting are too short to be sampled well, so they are timed instead.
  void begin_compiling();
  void end_compiling();
  void begin_collecting();
  void end_collecting();

  const CallTree& tree() const { return tree_; }
  int64_t overhead_nanos() const { return overhead_nanos_; }

 private:
  static void on_signal(int number, siginfo_t* details, void* context);
  void sample(const mcontext_t& interrupted);
  CallTree::Node& node_for_interlude(Step::Kind kind);

  const CodeTest is_compiled_;
  // What ended threads used after their last sample. The next to start inherits it, or threads that live for
  // less than a tick would count for too little.
  std::atomic<int64_t> unclaimed_nanos_ = 0;

  SpinLock lock_;  // over the rest; a thread takes it only where its own handler does nothing
  bool is_running_ = false;
  CallTree tree_;
  int64_t overhead_nanos_ = 0;
};

}  // namespace tamp::inspect
