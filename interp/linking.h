// Links instructions on first use: resolves what they name, fills in their fields and quickens them.
// The instruction is the top frame's position. Resolving and initialising may run Java code.
#pragma once

#include "interp/frames.h"
#include "interp/instruction.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp::interp {

// These give the handler that runs the instruction now. While its class is still being initialised the
// instruction stays unlinked, so that other threads wait for the initialiser.
Result<Handler> link_constant(Thread& thread, LoadConstant& instruction);
Result<Handler> link_get_field(Thread& thread, GetField& instruction);
Result<Handler> link_put_field(Thread& thread, PutField& instruction);
Result<Handler> link_get_static(Thread& thread, GetStatic& instruction);
Result<Handler> link_put_static(Thread& thread, PutStatic& instruction);
Result<Handler> link_new(Thread& thread, WithClass& instruction);
Result<Handler> link_new_array(Thread& thread, WithClass& instruction);
Result<Handler> link_type_test(Thread& thread, WithClass& instruction);

// What only some linked calls need.
struct CallLink {
  CallTarget target;
  // Copied from the target, to shorten the way to a callee that the inline cache does not hold.
  int32_t table_index;
  Class* interface;  // null unless the callee is in an itable

  InlineCache* cache;  // if the call is profiled
  SlotOffset appendix_slot;
  bool has_receiver;
};

// Both start the call, whose arguments are in place.
Continuation link_and_call(Thread& thread, Call& call);
Continuation select_and_call(Thread& thread, Call& call);  // for a linked call with a receiver

void unlink_calls_to_replaced_methods();  // see Interpreter

inline Bytecode current_bytecode(const Thread& thread) {
  return decode(thread.top_frame->method->code, position_of(*thread.top_frame).bci);
}

}  // namespace tamp::interp
