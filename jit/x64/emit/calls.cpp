#include "jit/x64/emit/calls.h"

#include <algorithm>

#include "jit/x64/emit/types.h"
#include "jit/x64/reference_access.h"
#include "runtime/meta/class.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::emit {
namespace {

constexpr Reg kReceiver = kArgumentRegisters[0];

Mem field_of(Reg object, size_t offset) { return x86::ptr(gp64(object), static_cast<int32_t>(offset)); }

// Leaves the interface table of the class in kScratch in r10, and the index of the interface's entry in rax.
void find_interface(Emitter& e, const VirtualCall& call, const Class& interface, Label if_thrown) {
  Assembler& as = e.as;
  const Label is_missing = as.new_label();
  as.mov(x86::eax, interface.interface_id);
  as.and_(x86::eax, MEMBER(kScratch, Class, interface_mask));
  as.mov(x86::r10, MEMBER(kScratch, Class, interface_table));
  as.cmp(x86::dword_ptr(x86::r10, x86::rax, 3, offsetof(InterfaceEntry, interface_address)),
         metadata(&interface));
  as.jne(is_missing);
  const ColdPath cold(as, is_missing);
  e.call_runtime<runtime::callee>(call.caller, call.bci, kReceiver);  // which throws the right error
  as.jmp(if_thrown);
}

// From the receiver's class in kScratch.
void select_from_table(Emitter& e, const VirtualCall& call, Label if_thrown) {
  Assembler& as = e.as;
  const Method& method = *call.target.method;
  const Class* required = call.target.required_interface;
  const int displacement = method.table_index * static_cast<int>(sizeof(Method*));
  const bool in_itable = call.target.dispatch == Dispatch::Interface;
  if (required != nullptr && !(in_itable && required == method.holder))
    find_interface(e, call, *required, if_thrown);
  if (in_itable) {
    find_interface(e, call, *method.holder, if_thrown);
    as.mov(x86::eax, x86::ptr(x86::r10, x86::rax, 3, offsetof(InterfaceEntry, first_method)));
  }
  as.mov(kScratch, MEMBER(kScratch, Class, vtable));
  as.mov(x86::rax,
         in_itable ? x86::ptr(kScratch, x86::rax, 3, displacement) : x86::ptr(kScratch, displacement));
}

void call_entry(Emitter& e, const asmjit::Operand& entry, Label if_thrown) {
  e.as.emit(Inst::kIdCall, entry);
  e.record_java_call();
  e.describe_site(ExitReason::AfterCall);
  e.as.jc(if_thrown);
}

}  // namespace

void look_up_in_table(Emitter& e, const VirtualCall& call, Label if_thrown) {
  load_class(e.as, kR11, kReceiver);
  select_from_table(e, call, if_thrown);
}

// The inline cache is data that this code reads, so it changes state without a write to the code: the runtime
// fills its entries one by one, and once it is full the tables serve all other receivers.
void look_up_in_cache(Emitter& e, const VirtualCall& call, const InlineCache& cache, Label if_thrown) {
  Assembler& as = e.as;
  const Label done = as.new_label();
  const Label second = as.new_label();
  const Label miss = as.new_label();
  const Label has_room = as.new_label();
  const auto try_entry = [&](const InlineCache::Entry& entry, Label if_other) {
    as.cmp(kScratch, metadata_field(entry.receiver));
    as.jne(if_other);
    as.mov(x86::rax, metadata_field(entry.target));
  };
  load_class(as, kR11, kReceiver);
  try_entry(cache.entries[0], second);
  as.bind(done);

  const ColdPath cold(as, second);
  try_entry(cache.entries[1], miss);
  as.jmp(done);
  as.bind(miss);
  as.cmp(metadata_field(cache.misses), 0);
  as.je(has_room);
  select_from_table(e, call, if_thrown);
  as.jmp(done);
  as.bind(has_room);
  e.call_runtime<runtime::callee>(call.caller, call.bci, kReceiver);
  as.jc(if_thrown);
  as.mov(x86::rax, kScratch);
  as.jmp(done);
}

void load_handle_target(Assembler& as, Reg result, Reg handle) {
  load_reference(as, kScratch, field_of(handle, library_layout.method_handle_form));
  load_reference(as, kScratch, field_of(kR11, library_layout.lambda_form_entry));
  load_member_target(as, result, kR11);
}

void load_member_target(Assembler& as, Reg result, Reg member_name) {
  load_reference(as, kScratch, field_of(member_name, library_layout.member_name_resolved));
  as.mov(gp64(result), field_of(kR11, library_layout.resolved_method_target));
}

void look_up_member(Emitter& e, Label if_thrown) {
  Assembler& as = e.as;
  const Label has_slot = as.new_label();
  const Label is_missing = as.new_label();
  const Label done = as.new_label();
  const Gp slot = x86::r10d;
  load_member_target(as, kRax, kRax);
  as.mov(slot, MEMBER(x86::rax, Method, table_index));
  as.test(slot, slot);
  as.js(done);
  as.mov(kScratch, MEMBER(x86::rax, Method, holder));
  as.test(MEMBER(kScratch, Class, flags), AccessFlags::kInterface);
  as.jz(has_slot);
  as.mov(slot, MEMBER(kScratch, Class, interface_id));
  load_class(as, kR11, kReceiver);
  as.and_(slot, MEMBER(kScratch, Class, interface_mask));
  as.mov(kScratch, MEMBER(kScratch, Class, interface_table));
  as.lea(kScratch, x86::ptr(kScratch, slot.r64(), 3));
  as.mov(slot, MEMBER(kScratch, InterfaceEntry, interface_address));
  as.cmp(slot.r64(), MEMBER(x86::rax, Method, holder));
  as.jne(is_missing);
  as.mov(slot, MEMBER(kScratch, InterfaceEntry, first_method));
  as.add(slot, MEMBER(x86::rax, Method, table_index));
  as.bind(has_slot);
  load_class(as, kR11, kReceiver);
  as.mov(kScratch, MEMBER(kScratch, Class, vtable));
  as.mov(x86::rax, x86::ptr(kScratch, slot.r64(), 3));
  as.bind(done);
  const ColdPath cold(as, is_missing);
  e.call_runtime<runtime::selected>(kRax, kReceiver);  // which throws the right error
  as.jmp(if_thrown);
}

void call_selected(Emitter& e, Label if_thrown) { call_entry(e, MEMBER(x86::rax, Method, entry), if_thrown); }

void call_direct(Emitter& e, const Method& callee, Label if_thrown) {
  e.as.mov(x86::eax, metadata(&callee));
  call_selected(e, if_thrown);
}

void call_c_function(Emitter& e, const Stub& stub, Label if_thrown) {
  call_entry(e, metadata_field(stub.code), if_thrown);
}

void try_shortcut(Assembler& as, const Method& callee, Label if_declined) {
  as.lea(x86::rdi, argument_address(0));
  as.mov(x86::rax, callee.shortcut);
  as.call(x86::rax);
  as.test(x86::dl, x86::dl);
  as.jz(if_declined);
}

void call_instead_of_shortcut(Emitter& e, const Method& callee, Label if_thrown) {
  Assembler& as = e.as;
  for (int slot = 0; slot < std::min<int>(callee.argument_slots, kRegisterArguments); slot++)
    as.load(kArgumentRegisters[slot], argument_address(slot));
  as.mov(x86::eax, metadata(&callee));
  as.mov(kScratch, metadata_field(uncompiled_entry_stub().code));  // the way to `run_long_shortcut`
  as.cmp(MEMBER(kThread, Thread, long_shortcut), static_cast<int>(LongShortcut::None));
  as.cmove(kScratch, MEMBER(x86::rax, Method, entry));
  call_entry(e, kScratch, if_thrown);
}

}  // namespace tamp::jit::emit
