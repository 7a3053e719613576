// The one walk over a thread's interpreted, compiled, inlined and native activations, innermost first.
#pragma once

#include "runtime/vm/execution/tiers.h"

namespace tamp {

enum class Tier : uint8_t { Interpreted, Compiled, Inlined, Native };

struct Activation {
  Method* method;
  int bci;  // 0 in a native method
  Tier tier;
  const MachineFrame* callee = nullptr;    // of compiled code: the frame that returns to it
  const Frame* frame = nullptr;            // of any other
  const CodePosition* position = nullptr;  // of compiled code
};

// for (StackWalk walk(thread); !walk.done(); walk.next()) use(walk->method, walk->bci);
// The thread is the caller's own, or is stopped.
class StackWalk {
 public:
  explicit StackWalk(const Thread& thread);

  bool done() const { return current_.method == nullptr; }
  void next();
  const Activation& operator*() const { return current_; }
  const Activation* operator->() const { return &current_; }

 private:
  bool next_compiled();

  Activation current_ = {};
  // What is still to come, in this order.
  const CodePosition* position_ = nullptr;
  const MachineFrame* callee_ = nullptr;  // that returns there
  const MachineFrame* machine_frame_;
  const Frame* frame_;
};

}  // namespace tamp
