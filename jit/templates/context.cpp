
#include "jit/templates/context.h"

#include "jit/code/null_traps.h"
#include "jit/plan/jit_tuning.h"
#include "jit/x64/emit/control.h"
#include "runtime/meta/class_owner.h"

namespace tamp::jit::templates {

Context::Context(Assembler& assembler, SideTables& tables, CompiledCode& code, Dependencies& dependencies,
                 Walk& walk)
    : Emitter(assembler), code(code), dependencies(dependencies), walk(walk), tables_(tables) {}

const Position* Context::position_at(const Scope& scope, int bci) {
  if (scope.last_position == nullptr || scope.last_position->bci != bci) {
    const Position* outer =
        scope.caller != nullptr ? position_at(*scope.caller, scope.caller->bytecode.bci) : nullptr;
    scope.last_position =
        code.owner->metadata.create<Position>(Position{{&scope.method, bci, outer}, scope.first_local});
  }
  return scope.last_position;
}

// --- Exceptions, and calls to the runtime ---

void Context::record_runtime_call() {
  tables_.add_site(position(), frame.reference_registers(), frame.reference_cells());
}

void Context::record_java_call() { tables_.add_site(position(), 0, frame.reference_cells()); }

// An exception waits in Thread::pending_exception while it travels along ordinary edges: to the dispatch
// block of the handlers that cover it, to the unlocking of a synchronized method, or out to the caller.
Label Context::exception_target(const Scope* from) {
  const float frequency = paths.frequency() * tuning::kExceptionShare;
  for (const Scope* scope = from; scope != nullptr; scope = scope->caller) {
    const int dispatch = scope->block->dispatch;
    if (dispatch != kNone)
      return paths.label_of(
          paths.edge_to_block(*scope, dispatch, frame.snapshot(scope->first_operand()), frequency));
    if (scope->is_synchronized()) {
      Snapshot state = frame.snapshot(scope->first_operand());
      state.drop_if([&](const Held& held) { return scope->is_local(held.slot); });
      return paths.label_of(paths.edge_to(*scope->unwind, state, frequency));
    }
  }
  return throw_to_caller;
}

Value* Context::take_runtime_result(int operands, Kind kind, const Facts* facts) {
  frame.pop(operands);
  const Reg result = frame.temporary(kind);
  as.move(result, kR11);
  return frame.replace(0, kind, result, facts);
}

// --- Deoptimisation ---

void Context::emit_exit(int bci, ExitReason reason, const Value* culprit) {
  CHECK(is_at_site(reason) || !frame.has_consumed_operands());
  ExitBuilder exit(tables_, frame.size());
  frame.for_each_slot(0, frame.size(), [&](int slot) { exit.set_slot(slot, frame.at(slot)->location()); });
  if (culprit != nullptr) exit.set_culprit(culprit->location());
  exit.leave(position_at(scope(), bci), reason);
}

void Context::deoptimize_at(int bci, ExitReason reason) {
  emit_exit(bci, reason, nullptr);
  paths.end();
}

Label Context::guard_failure(ExitReason reason, const Value* culprit) {
  if (options.jit.stress.guards) fail_guard_once();
  const Label start = as.new_label();
  const SlowPath slow(*this, start);
  emit_exit(bytecode().bci, reason, culprit);
  return start;
}

// Leaves the first time that it is reached, and the code stays in use, so each guard has its turn.
void Context::fail_guard_once() {
  const Label first_time = as.new_label();
  as.pushfq();
  as.sub(metadata_field(*code.owner->metadata.create<int64_t>(1)), 1);
  as.jz(first_time);
  as.popfq();
  const SlowPath slow(*this, first_time);
  as.popfq();
  emit_exit(bytecode().bci, ExitReason::Stress, nullptr);
}

// --- Checks ---

void Context::null_check(Value* object) {
  if (object->facts->non_null) return;
  const Reg reg = frame.load(object);
  null_check_by(object, reg, layout::kClass,
                [&] { as.test(x86::ptr(gp64(reg), layout::kClass), gp32(reg)); });
}

void Context::expect_null_at_next_access(Value* object, Reg reg, size_t offset) {
  const Label thrower = cold_throw<runtime::null_pointer>();
  if (offset < kNullPageBytes && allows(Optimization::ImplicitNullChecks) &&
      !scope().profile.has(bytecode().bci, Note::Threw)) {
    tables_.add_null_trap(as.mark(), thrower);
  } else {
    as.test(gp64(reg), gp64(reg));
    as.jz(thrower);
  }
  // What follows a null never runs, but compiling it would look into a constant that is "not null".
  if (object->is_null()) return;
  Facts facts = *object->facts;
  facts.non_null = true;
  frame.learn(object, facts);
}

void Context::ensure_initialized(Class& type) {
  if (type.is_initialized()) return;
  // Whoever called a static method of the class has seen to it.
  for (const Scope* outer = &scope(); outer != nullptr; outer = outer->caller) {
    if (outer->method.holder == &type && outer->method.flags.is_static()) return;
  }
  emit::ensure_initialized(*this, type, exception_target());
}

Bypass::Bypass(Context& c, Reg object, Nullness nullness) : as_(c.as), frozen_(c.frame) {
  if (nullness == Nullness::NotNull) return;
  as_.test(gp64(object), gp64(object));
  as_.jz(end_);
}

}  // namespace tamp::jit::templates
