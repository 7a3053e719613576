// Frames, polls, class initialisation and switches.
#pragma once

#include <span>

#include <optional>
#include "jit/x64/emitter.h"

namespace tamp::jit::emit {

// The size of a frame is known only at the end, and is then written into the instruction that makes it.
struct FrameSizeField {
  size_t offset = 0;
};
FrameSizeField enter_frame(Assembler& as);
// Not in a cold path. Gives the number of cells, which it has rounded up.
int set_frame_size(Assembler& as, FrameSizeField field, int cells);
void return_to_caller(Assembler& as);  // the result is in rax
void throw_to_caller(Assembler& as);   // the exception is pending

// Checks for stack overflow, and lets another thread stop this one.
// With `exit`, the frame can be deoptimised there.
void poll(Emitter& e, std::optional<ExitReason> exit, Label if_thrown);
// Its test alone. The target must call `runtime::poll`.
void jump_if_poll_is_due(Assembler& as, Label target);

// It may run any Java code.
void ensure_initialized(Emitter& e, Class& type, Label if_thrown);
void jump_unless_initialized(Assembler& as, const Class& type, Label target);

struct SwitchCase {
  jint key;
  Label target;
};
// By a jump table if the keys, which ascend, are dense, and otherwise by binary search. `spare` may be `key`.
void switch_on(Assembler& as, Reg key, Reg spare, std::span<const SwitchCase> cases, Label otherwise);

}  // namespace tamp::jit::emit
