// The frames that a stack walk meets.
//
// Each thread has a slot stack beside its machine stack. It grows upwards and holds a chain of Frames:
//
//   [locals 0 .. max_locals) [Frame] [operand stack 0 .. max_stack)
//
// The operands that a caller passes are the callee's first locals. Compiled methods use the machine stack and
// a chain of MachineFrames. A *boundary* Frame joins the two chains: it stands for a native method, or for
// nothing when C++ calls Java, and names the compiled frames that come between it and its `caller`.
#pragma once

#include "runtime/object/slot.h"

namespace tamp {

struct Method;

// What `push rbp; mov rbp, rsp` leaves. `return_address` lies in the code whose frame is `caller`.
struct MachineFrame {
  MachineFrame* caller;
  const void* return_address;

  // To deoptimise the caller, the JIT sends the return here. It keeps the true address in the word above.
  static inline const void* detour = nullptr;
  const void*& saved_address() const {
    return *reinterpret_cast<const void**>(const_cast<MachineFrame*>(this) + 1);
  }
  const void* place_in_caller() const { return return_address == detour ? saved_address() : return_address; }
};

struct Frame {
  Frame* caller;
  Method* method;  // a boundary's is null or native
  // The interpreter's current instruction, saved before anything that may walk the stack. Null once compiled
  // code has taken the activation over by on-stack replacement: walks then skip this frame.
  const void* position;
  union {
    Object* locked;                 // interpreted synchronized method: the object to unlock
    MachineFrame* compiled_caller;  // boundary: the value of `Thread::compiled_exit` when it was pushed
  };

  Slot* operands() { return reinterpret_cast<Slot*>(this + 1); }
};

}  // namespace tamp
