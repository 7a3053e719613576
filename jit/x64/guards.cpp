// Checks, and the ways out of compiled code: to the runtime and back, or to the interpreter for good.

#include "jit/code/null_traps.h"
#include "jit/x64/method_compiler.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {

void MethodCompiler::call_stub(const Stub& stub, std::initializer_list<RuntimeArgument> arguments) {
  for (auto argument = std::rbegin(arguments); argument != std::rend(arguments); ++argument) {
    const Value* value = argument->value;
    if (value == nullptr) {
      as_.emit(Inst::kIdPush, argument->operand);
    } else if (value->place.in_register() && !is_xmm(value->place.reg)) {
      as_.push(gp64(value->place.reg));
    } else {
      frame_.copy_to(kR11, value);
      as_.push(kScratch);
    }
  }
  as_.call(metadata_field(stub.code));
  tables_.add_runtime_call(position(*scope_));
}

// Replaces operands with what the runtime has just returned.
Value* MethodCompiler::runtime_result(int operands, Kind kind, const Facts* facts) {
  frame_.pop(operands);
  const Reg result = frame_.temporary(kind);
  as_.move(result, kR11);
  return frame_.replace(0, kind, result, facts);
}

// The interpreter takes over before the current bytecode.
void MethodCompiler::leave_to_interpreter(ExitReason reason) {
  call_exit_stub(reason);
  paths_.end();
}

void MethodCompiler::call_exit_stub(ExitReason reason) {
  as_.call(metadata_field(exit_stub().code));
  tables_.add_exit(position(*scope_), reason);
}

// Leaves the first time that it is reached, and the code stays in use, so each guard has its turn.
void MethodCompiler::fail_guard_once() {
  const Label first_time = as_.new_label();
  as_.pushfq();
  as_.sub(metadata_field(*memory_.create<int64_t>(1)), 1);
  as_.jz(first_time);
  as_.popfq();
  const ColdPath cold(as_, first_time);
  as_.popfq();
  call_exit_stub(ExitReason::Stress);
}

Label MethodCompiler::cold_exit(ExitReason reason) {
  if (options.jit.stress.guards) fail_guard_once();
  const Label start = as_.new_label();
  const ColdPath cold(as_, start);
  call_exit_stub(reason);
  return start;
}

void MethodCompiler::null_check(Value* object) {
  if (object->facts->non_null) return;
  const Reg reg = frame_.load(object);
  null_check_by_next_access(object, reg, layout::kClass);
  as_.test(x86::ptr(gp64(reg), layout::kClass), gp32(reg));
}

// The very next instruction must touch the object at `offset`, and change nothing if it faults.
void MethodCompiler::null_check_by_next_access(Value* object, Reg reg, size_t offset) {
  if (object->facts->non_null) return;
  const bool traps = offset < kNullPageBytes && allows(Optimization::ImplicitNullChecks) &&
                     !scope_->profile.has(bytecode().bci, Note::Threw);
  if (traps) {
    const Mark access = as_.mark();
    const ColdPath cold(as_);
    tables_.add_null_trap(access);
    throw_by<runtime::null_pointer>();
  } else {
    const Label thrower = cold_throw<runtime::null_pointer>();
    as_.test(gp64(reg), gp64(reg));
    as_.jz(thrower);
  }
  // What follows a null never runs, but compiling it would look into a constant that is "not null".
  if (object->is_null()) return;
  Facts facts = *object->facts;
  facts.non_null = true;
  frame_.learn(object, facts);
}

// Checks for stack overflow, and lets another thread stop this one.
void MethodCompiler::poll(std::optional<Label> if_thrown) {
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  as_.cmp(x86::rsp, MEMBER(kThread, Thread, stack_limit));
  as_.jb(slow);
  as_.bind(done);
  const ColdPath cold(as_, slow);
  call_runtime<runtime::poll>();
  as_.jnc(done);
  as_.jmp(if_thrown ? *if_thrown : exception_target());
}

void MethodCompiler::ensure_initialized(Class& type) {
  if (type.is_initialized()) return;
  // Whoever called a static method of the class has seen to it.
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller) {
    if (scope->method.holder == &type && scope->method.flags.is_static()) return;
  }
  frame_.clobber_all();
  const Label slow = as_.new_label();
  const Label done = as_.new_label();
  as_.cmp(metadata_field(type.state), static_cast<int>(ClassState::Initialized));
  as_.jne(slow);
  as_.bind(done);
  const ColdPath cold(as_, slow);
  try_runtime<runtime::initialize>(type);
  as_.jmp(done);
}

}  // namespace tamp::jit
