// Real calls, and finding their targets. The arguments are already where calling_convention.h wants them, so
// these use fixed registers: the receiver is in rdi, the Method goes to rax, and r10 is lost.
#pragma once

#include "jit/x64/emitter.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp::jit::emit {

// An invokevirtual or invokeinterface, and what it is linked to.
struct VirtualCall {
  Method& caller;
  int bci;
  const CallTarget& target;
};

// Both start by reading the receiver at `layout::kClass`, so they can stand in for a null check. They throw
// if it lacks the interface that the call names.
void look_up_in_table(Emitter& e, const VirtualCall& call, Label if_thrown);
void look_up_in_cache(Emitter& e, const VirtualCall& call, const InlineCache& cache, Label if_thrown);

// From a method handle or a MemberName, not null, to its Method. Any registers will do, the scratch register
// too.
void load_handle_target(Assembler& as, Reg result, Reg handle);
// From the MemberName in rax and the receiver, which is not null.
void look_up_member(Emitter& e, Label if_thrown);
void load_member_target(Assembler& as, Reg result, Reg member_name);

// Each leaves the result in rax, and keeps no other register.
void call_selected(Emitter& e, Label if_thrown);  // the Method in rax
void call_direct(Emitter& e, const Method& callee, Label if_thrown);
void call_c_function(Emitter& e, const Stub& stub, Label if_thrown);  // see `downcall_stub`

// A plain C++ call, with all arguments in Thread::arguments. It is no safepoint, leaves the result in rax,
// and keeps `kKeptByShortcuts`.
void try_shortcut(Assembler& as, const Method& callee, Label if_declined);
inline constexpr RegisterSet kKeptByShortcuts = bit(kRbx) | bit(kR12) | bit(kR13) | bit(kR14);
// For where that has declined: a real call, with the same arguments.
void call_instead_of_shortcut(Emitter& e, const Method& callee, Label if_thrown);

}  // namespace tamp::jit::emit
