#include "jit/x64/stubs.h"

#include <map>
#include "jit/code/deoptimization.h"
#include "jit/code/runtime_calls.h"
#include "jit/x64/assembler.h"
#include "runtime/base/check.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

using x86::ptr, x86::Gpq, x86::rax, x86::eax, x86::rbx, x86::rcx, x86::ecx, x86::rdx, x86::dl, x86::rsi,
    x86::rdi, x86::rbp, x86::rsp, x86::r10, x86::r11, x86::r12, x86::r13, x86::r14;

constexpr int kWord = sizeof(Slot);
constexpr int kMaxRuntimeArguments = 3;
// What the System V ABI has a C++ function keep, besides rbp and r15.
constexpr Gpq kCalleeSaved[] = {rbx, r12, r13, r14};

const void* finish(Assembler& as) {
  const void* code = as.finish(nullptr);
  CHECK(code != nullptr);
  return code;
}

std::atomic<const Stub*> newest_stub = nullptr;

const Stub& finish_stub(Assembler& as, std::string_view name) {
  newest_stub = boot_loader().metadata.create<Stub>(Stub{finish(as), name, newest_stub});
  return *newest_stub;
}

void push_frame(Assembler& as) {
  as.push(rbp);
  as.mov(rbp, rsp);
}

Result<Slot> report_exception(Thread& thread) {
  debugger->exception_thrown(thread);
  return Thrown{};
}

// Calls a C++ function whose first argument is the thread, and which gives a Result.
void call_out(Assembler& as, const Gp& function) {
  as.mov(MEMBER(kThread, Thread, compiled_exit), rbp);
  as.mov(rdi, kThread);
  as.call(function);
  if (debugger != nullptr) {
    const Label is_done = as.new_label();
    as.test(dl, dl);
    as.jnz(is_done);
    as.mov(rdi, kThread);
    as.mov(rax, report_exception);
    as.call(rax);
    as.bind(is_done);
  }
  as.mov(MEMBER(kThread, Thread, compiled_exit), 0);
}

void set_carry_on_failure(Assembler& as) { as.cmp(dl, 1); }

// The detour finds its caller's true address on top of the stack, which a return with arguments moves.
void prepare_for_detour(Assembler& as, int arity) {
  const Label is_plain = as.new_label();
  as.mov(kScratch, &MachineFrame::detour);
  as.mov(kScratch, ptr(kScratch));
  as.cmp(kScratch, MEMBER(rbp, MachineFrame, return_address));
  as.jne(is_plain);
  as.mov(kScratch, ptr(rbp, sizeof(MachineFrame)));
  as.mov(ptr(rbp, static_cast<int>(sizeof(MachineFrame)) + arity * kWord), kScratch);
  as.bind(is_plain);
}

// See `leave_outdated_frames`.
void ask_for_poll_if_outdated(Assembler& as) {
  const Label is_current = as.new_label();
  as.cmp(MEMBER(kThread, Thread, outdated_exit), rbp);
  as.jne(is_current);
  as.mov(MEMBER(kThread, Thread, stack_limit), -1);
  as.bind(is_current);
}

template <typename Visit>
void for_each_allocatable(Visit visit) {
  for (Reg reg = 0; reg < kRegisterCount; reg++) {
    if (((kGeneralRegisters | kXmmRegisters) & bit(reg)) != 0) visit(reg);
  }
}

void save_registers(Assembler& as) {
  push_frame(as);
  as.sub(rsp, kRegisterCount * kWord);
  as.and_(rsp, -2 * kWord);
  for_each_allocatable([&](Reg reg) { as.store(cell_address(reg), reg); });
}

// Takes the function in the scratch register.
const void* make_saving_stub(int arity) {
  Assembler as;
  save_registers(as);
  for (int i = 0; i < arity; i++) {
    as.mov(gp64(kArgumentRegisters[i + 1]), ptr(rbp, static_cast<int>(sizeof(MachineFrame)) + i * kWord));
  }
  call_out(as, kScratch);
  ask_for_poll_if_outdated(as);
  if (arity != 0) prepare_for_detour(as, arity);
  set_carry_on_failure(as);
  as.mov(kScratch, rax);
  for_each_allocatable([&](Reg reg) { as.load(reg, cell_address(reg)); });
  as.leave();
  as.ret(arity * kWord);
  return finish(as);
}

void jump_to_runtime(Assembler& as, const void* function, int arity) {
  static const Stub* saving_stubs[kMaxRuntimeArguments + 1];
  if (saving_stubs[arity] == nullptr)
    saving_stubs[arity] = boot_loader().metadata.create<Stub>(Stub{make_saving_stub(arity)});
  as.mov(kScratch, function);
  as.jmp(metadata_field(saving_stubs[arity]->code));
}

const Stub& make_uncompiled_entry_stub() {
  Assembler as;
  push_frame(as);
  for (int slot = 0; slot < kRegisterArguments; slot++)
    as.store(argument_address(slot), kArgumentRegisters[slot]);
  as.mov(rsi, rax);
  as.lea(rdx, argument_address(0));
  as.mov(rax, forward_call);
  call_out(as, rax);
  set_carry_on_failure(as);
  as.pop(rbp);
  as.ret();
  return finish_stub(as, "uncompiled_entry");
}

const Stub& make_exit_stub() {
  Assembler as;
  save_registers(as);
  as.mov(rax, leave_to_interpreter);
  call_out(as, rax);
  set_carry_on_failure(as);
  as.mov(rbp, MEMBER(rbp, MachineFrame, caller));
  as.leave();
  as.ret();
  return finish_stub(as, "leave_to_interpreter");
}

void move_result_of_c(Assembler& as, Type type) {
  switch (type) {
    case Type::Boolean:
      as.test(x86::al, x86::al);
      as.setnz(x86::al);
      as.movzx(eax, x86::al);
      break;
    case Type::Byte: as.movsx(eax, x86::al); break;
    case Type::Char: as.movzx(eax, x86::ax); break;
    case Type::Short: as.movsx(eax, x86::ax); break;
    case Type::Int: as.mov(eax, eax); break;
    case Type::Float: as.movd(eax, x86::xmm0); break;
    case Type::Double: as.movq(rax, x86::xmm0); break;
    default: break;
  }
}

void enter_java(Thread& thread) { thread.enter_java(); }

const Stub& make_downcall_stub(Type result, bool leaves_java) {
  constexpr int kVectorArguments = 8;  // what a variadic function may have to save
  Assembler as;
  const Label is_stopped = as.new_label();
  const Label done = as.new_label();
  push_frame(as);
  as.mov(MEMBER(kThread, Thread, compiled_exit), rbp);
  if (leaves_java) as.mov(MEMBER(kThread, Thread, activity), static_cast<int>(Activity::Outside));
  as.mov(eax, kVectorArguments);
  as.call(r10);
  move_result_of_c(as, result);
  if (leaves_java) {
    as.mov(ecx, static_cast<int>(Activity::InJava));
    as.xchg(MEMBER(kThread, Thread, activity), x86::cl);
    as.mov(rcx, &safepoint_target);
    as.cmp(x86::qword_ptr(rcx), 0);
    as.jne(is_stopped);
  }
  as.bind(done);
  as.mov(MEMBER(kThread, Thread, compiled_exit), 0);
  as.clc();
  as.pop(rbp);
  as.ret();

  as.bind(is_stopped);
  as.mov(rbx, rax);
  as.mov(rdi, kThread);
  as.mov(rax, enter_java);
  as.call(rax);
  as.mov(rax, rbx);
  as.jmp(done);
  return finish_stub(as, "downcall");
}

const Stub& make_instance_test_stub() {
  constexpr int kArity = 2, kObject = 3 * kWord, kType = 4 * kWord;  // above two saved registers
  const Gpq& type = kScratch;
  Assembler as;
  const Label outside_display = as.new_label();
  const Label decide = as.new_label();
  const Label unsure = as.new_label();
  as.push(rax);
  as.push(rcx);
  as.mov(type, ptr(rsp, kType));
  as.mov(rax, ptr(rsp, kObject));
  as.mov(eax, ptr(rax, layout::kClass));
  as.movzx(ecx, MEMBER(type, Class, display_depth));
  as.cmp(ecx, Class::kNotInDisplay);
  as.je(outside_display);
  as.cmp(type.r32(), ptr(rax, rcx, 2, offsetof(Class, display)));
  as.bind(decide);
  as.pop(rcx);
  as.pop(rax);
  as.jne(unsure);
  as.mov(kScratch32, 1);
  as.ret(kArity * kWord);

  as.bind(outside_display);
  as.mov(ecx, MEMBER(type, Class, interface_id));
  as.and_(ecx, MEMBER(rax, Class, interface_mask));
  as.mov(rax, MEMBER(rax, Class, interface_table));
  as.cmp(type.r32(), ptr(rax, rcx, 3, offsetof(InterfaceEntry, interface_address)));
  as.jmp(decide);

  as.bind(unsure);
  jump_to_runtime(as, reinterpret_cast<const void*>(runtime::is_instance), kArity);
  return finish_stub(as, "test_instance");
}

}  // namespace

EnterFunction make_enter_stub() {
  Assembler as;
  push_frame(as);
  for (const Gpq& reg : kCalleeSaved) as.push(reg);
  as.push(kThread);
  as.push(0);  // for alignment
  as.mov(kThread, rdi);
  as.mov(rax, rsi);
  as.mov(r10, rdx);
  as.mov(r11, rcx);
  for (int slot = 0; slot < kRegisterArguments; slot++)
    as.mov(gp64(kArgumentRegisters[slot]), ptr(r10, slot * kWord));
  as.call(r11);
  as.setnc(dl);
  int cell = 0;
  for (const Gpq& reg : kCalleeSaved) as.mov(reg, cell_address(cell++));
  as.mov(kThread, cell_address(cell));
  as.leave();
  as.ret();
  return reinterpret_cast<EnterFunction>(const_cast<void*>(finish(as)));
}

const Stub& uncompiled_entry_stub() {
  static constinit LazyStub stub;
  return stub.get(make_uncompiled_entry_stub);
}

const Stub& make_runtime_stub(const void* function, int arity, std::string_view name) {
  const std::lock_guard guard(compiler_lock);
  Assembler as;
  jump_to_runtime(as, function, arity);
  return finish_stub(as, name);
}

const Stub& exit_stub() {
  static constinit LazyStub stub;
  return stub.get(make_exit_stub);
}

// To the exit stub, it then looks as if the site had called it.
const Stub& make_detour_stub() {
  const Stub& exit = exit_stub();
  Assembler as;
  as.push(x86::qword_ptr(rsp));
  as.jmp(metadata_field(exit.code));
  return finish_stub(as, "detour");
}

const Stub& downcall_stub(Type result, bool leaves_java) {
  static auto& made = *new std::map<std::pair<Type, bool>, const Stub*>();
  const std::lock_guard guard(compiler_lock);
  const Stub*& stub = made[{result, leaves_java}];
  return *(stub = stub != nullptr ? stub : &make_downcall_stub(result, leaves_java));
}

const Stub& instance_test_stub() {
  static constinit LazyStub stub;
  return stub.get(make_instance_test_stub);
}

std::string_view stub_name(uintptr_t address) {
  for (const Stub* stub = newest_stub; stub != nullptr; stub = stub->older)
    if (address == reinterpret_cast<uintptr_t>(&stub->code)) return stub->name;
  return {};
}

}  // namespace tamp::jit
