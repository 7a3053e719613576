// Pushes and pops interpreted frames: calls of any kind of method, returns, and unwinding.
// The functions that return a Continuation leave the frame to go on with in `Thread::top_frame`.
#pragma once

#include "interp/instruction.h"
#include "interp/translated_code.h"
#include "runtime/vm/execution/slot_stack.h"

namespace tamp::interp {

struct Continuation {
  Instruction* ip;
  Slot value;  // for both accumulators
};

template <typename Format = Instruction>
Format& position_of(const Frame& frame) {
  return *static_cast<Format*>(const_cast<void*>(frame.position));
}

inline Frame* frame_above(Slot* arguments, const Method& callee) {
  return reinterpret_cast<Frame*>(arguments + callee.max_locals);
}

inline const void* end_of(const Frame* frame, const TranslatedCode& code) {
  return reinterpret_cast<const char*>(frame) + code.bytes_above;
}

// The arguments are in place below `frame`, and there is room above it. The other locals are left as
// they are: neither the method nor a collection reads one before it is written.
[[gnu::always_inline]] inline void push_frame(Thread& thread, Frame* caller, Frame* frame,
                                              const TranslatedCode& code) {
  frame->caller = caller;
  frame->method = code.method;
  frame->locked = nullptr;
  publish(thread, *frame);
}

// Ends the call that `caller` is making.
[[gnu::always_inline]] inline Continuation finish_call(Frame& caller, Call& call, Slot result) {
  *slot_at(caller, call.result) = result;
  return {&call + 1, result};
}

// The general form of a call from the top frame, whose arguments are in place.
Continuation call_method(Thread& thread, Call& call, Method& named);

// Hands the top frame to compiled code if it can, and otherwise goes on with `next`.
Continuation leave_hot_loop(Thread& thread, Instruction& next);

// Ends the top frame, which holds no lock, wherever it stands.
Continuation return_early(Thread& thread, Slot result);

// Pops frames up to one that handles the pending exception. At a boundary it gives an instruction that
// leaves the interpreter.
Continuation unwind(Thread& thread);
// The same, after the current instruction's own check has failed.
Continuation unwind_from_check(Thread& thread);

// Makes the top frame, a boundary, one that interpreted frames can return to, and returns it.
Frame& prepare_boundary(Thread& thread);
// Interprets from `ip` in the top frame until control is back at `boundary`.
Result<Slot> execute(Thread& thread, Frame& boundary, Instruction* ip);

}  // namespace tamp::interp
