// The machine code of real calls. See calling_convention.h.

#include "jit/x64/method_compiler.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

constexpr x86::Gpq kReceiver = x86::rdi;

}  // namespace

// Pops `slots` of arguments into place, and saves all other values in the frame. If `callee_on_top`, the
// Method lies above the arguments, and goes to rax. Slots from `in_registers` on go to Thread::arguments.
void MethodCompiler::pass_arguments(int slots, bool callee_on_top, int in_registers) {
  const int first = frame_.size() - slots - (callee_on_top ? 1 : 0);
  frame_.clobber_all();
  frame_.spill_below(first);
  ParallelMove moves;
  for (int slot = 0; first + slot < frame_.size(); slot++) {
    const Value* value = frame_.at(first + slot);
    if (value == nullptr) continue;
    Location to = slot < in_registers ? Location::reg(kArgumentRegisters[slot]) : Location::argument(slot);
    if (slot == slots) to = Location::reg(kRax);
    moves.add(to, Location::of(*value, value->place));
  }
  moves.emit(as_);
  frame_.resize(first);
  frame_.forget_registers();
  for (const Reg reg : kArgumentRegisters) frame_.pin(reg);  // should a slow path call the runtime first
}

// The Method is in rax.
void MethodCompiler::call_entry(const asmjit::Operand& entry) {
  as_.emit(Inst::kIdCall, entry);
  tables_.add_java_call(position(*scope_));
  as_.jc(exception_target());
}

void MethodCompiler::take_result(std::string_view descriptor) {
  frame_.unpin();
  const std::string_view returned = return_descriptor(descriptor);
  const Type type = type_of(returned.front());
  if (type == Type::Void) return;
  const Kind kind = kind_of(type);
  const Reg result = registers_for(kind) == kXmmRegisters ? kXmm0 : kRax;
  as_.move(result, kRax);
  frame_.replace(0, kind, result, facts_of(returned));
}

void MethodCompiler::finish_call(std::string_view descriptor) {
  call_entry(MEMBER(x86::rax, Method, entry));
  take_result(descriptor);
}

void MethodCompiler::call_direct(Method& callee) {
  escape_from(frame_.size() - callee.argument_slots);
  pass_arguments(callee.argument_slots);
  as_.mov(x86::eax, metadata(&callee));
  finish_call(callee.descriptor.text());
}

// A plain C++ call, with all arguments in Thread::arguments. If it declines, the real method gets them.
void MethodCompiler::call_shortcut(Method& callee) {
  note_call(callee, CallOutcome::Called, "has a shortcut in C++");
  escape_from(frame_.size() - callee.argument_slots);
  pass_arguments(callee.argument_slots, /*callee_on_top=*/false, /*in_registers=*/0);

  const Label declined = as_.new_label();
  const Label done = as_.new_label();
  as_.lea(x86::rdi, argument_address(0));
  as_.mov(x86::rax, callee.shortcut);
  as_.call(x86::rax);
  as_.test(x86::dl, x86::dl);
  as_.jz(declined);
  as_.bind(done);
  {
    const ColdPath cold(as_, declined);
    for (int slot = 0; slot < std::min<int>(callee.argument_slots, kRegisterArguments); slot++) {
      as_.load(kArgumentRegisters[slot], argument_address(slot));
    }
    as_.mov(x86::eax, metadata(&callee));
    as_.mov(kScratch, metadata_field(uncompiled_entry_stub().code));  // the way to `run_long_shortcut`
    as_.cmp(MEMBER(kThread, Thread, long_shortcut), static_cast<int>(LongShortcut::Wanted));
    as_.cmovne(kScratch, MEMBER(x86::rax, Method, entry));
    call_entry(kScratch);
    as_.jmp(done);
  }
  take_result(callee.descriptor.text());
}

// From the receiver's class in kScratch to the Method in rax.
void MethodCompiler::look_up_in_table(const CallTarget& target) {
  const Method& method = *target.method;
  const int displacement = method.table_index * static_cast<int>(sizeof(Method*));
  const auto find = [&](const Class& interface) {
    as_.mov(x86::eax, interface.interface_id);
    as_.and_(x86::eax, MEMBER(kScratch, Class, interface_mask));
    as_.mov(x86::r10, MEMBER(kScratch, Class, interface_table));
    as_.cmp(x86::dword_ptr(x86::r10, x86::rax, 3, offsetof(InterfaceEntry, interface_address)),
            metadata(&interface));
    as_.jne(cold_throw<runtime::callee>(scope_->method, bytecode().bci, kReceiver));
  };
  const bool in_itable = target.dispatch == Dispatch::Interface;
  if (target.required_interface != nullptr && !(in_itable && target.required_interface == method.holder)) {
    find(*target.required_interface);
  }
  if (in_itable) {
    find(*method.holder);
    as_.mov(x86::eax, x86::ptr(x86::r10, x86::rax, 3, offsetof(InterfaceEntry, first_method)));
  }
  as_.mov(kScratch, MEMBER(kScratch, Class, vtable));
  as_.mov(x86::rax,
          in_itable ? x86::ptr(kScratch, x86::rax, 3, displacement) : x86::ptr(kScratch, displacement));
}

// Passes the arguments, and loads the receiver's class into kScratch.
void MethodCompiler::begin_dispatch(const CallTarget& target) {
  escape_from(frame_.size() - target.method->argument_slots);
  Value* receiver = frame_.at(frame_.size() - target.method->argument_slots);
  pass_arguments(target.method->argument_slots);
  null_check_by_next_access(receiver, kRdi, layout::kClass);
  as_.mov(kScratch32, x86::ptr(kReceiver, layout::kClass));
}

void MethodCompiler::call_through_table(const CallTarget& target) {
  note_call(*target.method, CallOutcome::Called, "virtual, megamorphic: through the vtable or itable");
  begin_dispatch(target);
  look_up_in_table(target);
  finish_call(target.method->descriptor.text());
}

// The inline cache is data that this code reads, so it changes state without a write to the code: the runtime
// fills its entries one by one, and once it is full the tables serve all other receivers.
void MethodCompiler::call_through_cache(const CallTarget& target) {
  note_call(*target.method, CallOutcome::Called,
            "virtual, for a receiver not seen yet: through the inline cache");
  const InlineCache& cache = scope_->profile.cache_at(bytecode().bci);
  const Label call = as_.new_label();
  const Label second = as_.new_label();
  const auto try_entry = [&](const InlineCache::Entry& entry, Label if_other) {
    as_.cmp(kScratch, metadata_field(entry.receiver));
    as_.jne(if_other);
    as_.mov(x86::rax, metadata_field(entry.target));
  };
  begin_dispatch(target);
  try_entry(cache.entries[0], second);
  as_.bind(call);
  {
    const Label miss = as_.new_label();
    const Label has_room = as_.new_label();
    const ColdPath cold(as_, second);
    try_entry(cache.entries[1], miss);
    as_.jmp(call);
    as_.bind(miss);
    as_.cmp(metadata_field(cache.misses), 0);
    as_.je(has_room);
    look_up_in_table(target);
    as_.jmp(call);
    as_.bind(has_room);
    try_runtime<runtime::callee>(scope_->method, bytecode().bci, kReceiver);
    as_.mov(x86::rax, kScratch);
    as_.jmp(call);
  }
  finish_call(target.method->descriptor.text());
}

// The runtime resolves the call and selects its target each time.
void MethodCompiler::call_selected_by_runtime(int slots, std::string_view descriptor) {
  const bool has_receiver = bytecode().op != Op::invokestatic && bytecode().op != Op::invokedynamic;
  escape_from(frame_.size() - slots);
  frame_.clobber_all();
  try_runtime<runtime::callee>(scope_->method, bytecode().bci,
                               has_receiver ? frame_.at(frame_.size() - slots) : object_constant(nullptr));
  metadata_result(0);
  pass_arguments(slots, true);
  if (slots < kRegisterArguments)
    as_.load(kArgumentRegisters[slots], argument_address(slots));  // any appendix
  finish_call(descriptor);
}

}  // namespace tamp::jit
