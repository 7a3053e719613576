// Reads the current thread's Java stack at any instruction, from a signal handler.
//
// StackWalk needs the thread to be at a poll or a call. Waiting for one would charge a loop without polls to
// whatever runs after it, so this walk trusts less: it reads no bytecode position, and checks that each
// machine frame lies on the stack. At worst it misses a caller.
#pragma once

#include <ucontext.h>

#include <span>

#include "runtime/inspect/sampling/call_tree.h"
#include "runtime/meta/frame.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::inspect {

class StackCapture {
 public:
  void add(Step step);
  // `interrupted` is null outside a signal handler.
  void add_java_stack(const mcontext_t* interrupted);

  std::span<const Step> steps() const { return {steps_, size_}; }  // innermost first

 private:
  bool is_full() const { return size_ == tuning::kSampledFrames; }
  bool find_stack_end(const Thread& thread);
  bool is_on_stack(const MachineFrame* frame, const void* above) const;
  void add_running_code(const mcontext_t& interrupted);
  void add_compiled_caller(const void* return_address);
  void add_machine_frames(const MachineFrame* frame);

  const void* stack_end_ = nullptr;  // the highest address of the machine stack
  size_t size_ = 0;
  Step steps_[tuning::kSampledFrames];
};

}  // namespace tamp::inspect
