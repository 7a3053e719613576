// Throwing, catching and monitors.
//
// An exception waits in Thread::pending_exception while it travels along ordinary edges: to the dispatch
// block of the handlers that cover it, to the unlocking of a synchronized method, or out to the caller.

#include <algorithm>

#include "jit/plan/jit_tuning.h"
#include "jit/x64/method_compiler.h"
#include "runtime/object/lock_word.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

Mem pending_exception() { return MEMBER(kThread, Thread, pending_exception); }

Mem lock_stack_top() { return MEMBER(kThread, Thread, locks.top); }

constexpr int kLockEntryBytes = sizeof(LockStack::Entry);
static_assert(LockStack::Entry::kReentry == 1);

}  // namespace

// Where an exception goes that is thrown in the present state, at the present bytecode of `from`.
Label MethodCompiler::exception_target(Scope* from) {
  const float frequency = paths_.frequency() * tuning::kExceptionShare;
  for (Scope* scope = from; scope != nullptr; scope = scope->caller) {
    const int dispatch = scope->block->dispatch;
    if (dispatch != kNone) {
      return paths_.label_of(
          paths_.edge_to_block(*scope, dispatch, frame_.snapshot(scope->first_operand()), frequency));
    }
    if (scope->is_synchronized()) {
      Snapshot state = frame_.snapshot(scope->first_operand());
      state.drop_if([&](const Held& held) { return scope->is_local(held.slot); });
      return paths_.label_of(paths_.edge_to(scope->unwind, state, frequency));
    }
  }
  return throw_to_caller_;
}

void MethodCompiler::throw_object() {
  escape(frame_.top());
  null_check(frame_.top());
  as_.mov(pending_exception(), frame_.load_gp(frame_.top()));
  as_.jmp(exception_target());
  paths_.end();
}

void MethodCompiler::compile_dispatch() {
  const Class& holder = *scope_->method.holder;
  const int bci = scope_->block->start;
  const auto catch_type = [&](const ExceptionHandler& handler) {
    return resolved_class(holder, handler.catch_type);
  };
  const bool asks_runtime =
      std::any_of(scope_->method.handlers.begin(), scope_->method.handlers.end(), [&](const auto& handler) {
        return handler.covers(bci) && handler.catch_type != 0 && catch_type(handler) == nullptr;
      });
  if (asks_runtime) frame_.clobber_all();  // a class loader may run
  const Reg spare = frame_.temporary();
  const Reg reg = frame_.temporary();
  if (asks_runtime) {
    call_runtime<runtime::handler_bci>(scope_->method, bci);
    as_.mov(gp32(spare), kScratch32);
  }
  as_.mov(gp64(reg), pending_exception());
  frame_.replace(0, Kind::Reference, reg, arena.create(Facts{.non_null = true}));

  paths_.end();
  int index = 0;
  for (const ExceptionHandler& handler : scope_->method.handlers) {
    if (!handler.covers(bci)) continue;
    const int block = scope_->successor(index++);
    if (handler.catch_type == 0) return enter_handler(handler, block);
    const Label next = as_.new_label();
    if (asks_runtime)
      as_.cmp(gp32(spare), handler.target);
    else
      test_subtype(gp64(reg), *catch_type(handler), spare);
    as_.jne(next);
    enter_handler(handler, block);
    as_.bind(next);
  }
  as_.jmp(exception_target());
}

void MethodCompiler::enter_handler(const ExceptionHandler& handler, int block) {
  as_.mov(pending_exception(), 0);
  if (scope_->speculates && !scope_->profile.has(handler.target, Note::Reached)) {
    const int bci = std::exchange(scope_->bytecode.bci, handler.target);
    leave_to_interpreter(ExitReason::Unreached);
    scope_->bytecode.bci = bci;
  } else {
    as_.jmp(paths_.label_of(paths_.edge_to_block(*scope_, block, frame_.snapshot(), paths_.frequency())));
  }
}

void MethodCompiler::compile_unwind() {
  if (scope_->unwind.edges == nullptr) return;
  paths_.out_of_line([&] {
    enter(scope_->unwind);
    unlock(frame_.at(scope_->lock_slot()), scope_->caller);
    as_.jmp(exception_target(scope_->caller));
    paths_.end();
  });
}

void MethodCompiler::monitor_instruction() {
  Value* object = frame_.top();
  escape(object);
  null_check(object);
  frame_.unpin();
  if (bytecode().op == Op::monitorenter)
    lock(object);
  else
    unlock(object, scope_);
  frame_.pop();
}

// On entry to the outermost method or an inlined one.
void MethodCompiler::lock_if_synchronized() {
  if (!scope_->is_synchronized()) return;
  const Method& method = scope_->method;
  frame_.set(scope_->lock_slot(), method.flags.is_static() ? object_constant(method.holder->mirror)
                                                           : frame_.at(scope_->first_local));
  lock(frame_.at(scope_->lock_slot()));
}

// Entering the newest lock again, as synchronized methods that call each other do, needs no atomic
// instruction.
void MethodCompiler::lock(Value* object) {
  frame_.clobber_all();
  if (!allows(Optimization::InlineLocks)) return call_runtime<runtime::lock>(object);
  const Label is_locked = as_.new_label();
  const Label slow = as_.new_label();
  const Label pushed = as_.new_label();
  const Label done = as_.new_label();
  const Gp base = frame_.load_gp(object);
  const Mem word = x86::dword_ptr(base, layout::kLock);
  as_.mov(kScratch, lock_stack_top());
  as_.cmp(kScratch, MEMBER(kThread, Thread, locks.end));
  as_.je(slow);
  as_.mov(x86::ptr(kScratch), base);
  as_.test(word, lock_word::kLocked);
  as_.jnz(is_locked);
  as_.lock().bts(word, lock_word::kLockedBit);
  as_.jc(slow);
  as_.bind(pushed);
  as_.add(kScratch, kLockEntryBytes);
  as_.mov(lock_stack_top(), kScratch);
  as_.bind(done);

  const ColdPath cold(as_, is_locked);
  as_.inc(x86::qword_ptr(kScratch));
  as_.mov(kScratch, x86::ptr(kScratch, -kLockEntryBytes));
  as_.and_(kScratch, ~LockStack::Entry::kReentry);
  as_.cmp(kScratch, base);
  as_.mov(kScratch, lock_stack_top());
  as_.je(pushed);
  as_.bind(slow);
  call_runtime<runtime::lock>(base);
  as_.jmp(done);
}

void MethodCompiler::unlock(Value* object, Scope* failure_goes_to) {
  const Label done = as_.new_label();
  std::optional<ColdPath> cold;
  if (allows(Optimization::InlineLocks)) {
    const Label is_other = as_.new_label();
    const Label has_sleepers = as_.new_label();
    const Label slow = as_.new_label();
    const Gp base = frame_.load_gp(object);
    as_.mov(kScratch, lock_stack_top());
    as_.sub(kScratch, kLockEntryBytes);
    as_.cmp(x86::ptr(kScratch), base);
    as_.jne(is_other);
    as_.mov(lock_stack_top(), kScratch);
    as_.lock().sub(x86::dword_ptr(base, layout::kLock), lock_word::kLocked);
    as_.js(has_sleepers);
    as_.bind(done);

    cold.emplace(as_, has_sleepers);
    call_runtime<runtime::wake_sleeper>(base);
    as_.jmp(done);
    as_.bind(is_other);
    as_.mov(kScratch, x86::ptr(kScratch));
    as_.dec(kScratch);
    as_.cmp(kScratch, base);
    as_.jne(slow);
    as_.sub(lock_stack_top(), kLockEntryBytes);
    as_.jmp(done);
    as_.bind(slow);
  }
  call_runtime<runtime::unlock>(object);
  as_.jc(exception_target(failure_goes_to));
  if (cold) as_.jmp(done);
}

}  // namespace tamp::jit
