// Monitors, and synchronized methods.

#include "jit/x64/emit/locks.h"
#include "jit/templates/bytecodes/templates.h"

namespace tamp::jit::templates {
namespace {

// If the lock is not held, the exception is thrown in `thrower`, or to the caller if that is null.
void unlock(Context& c, Value* object, const Scope* thrower) {
  const Reg reg = c.frame.load(object);
  const Label not_held = c.as.new_label();
  emit::unlock(c, reg, not_held);
  const SlowPath slow(c, not_held);
  c.call_runtime<runtime::lock_not_held>(reg);
  c.as.jmp(c.exception_target(thrower));
}

}  // namespace

void enter_monitor(Context& c) {
  c.null_check(c.frame.top());
  emit::lock(c, c.frame.load(c.frame.top()));
  c.frame.pop();
}

void exit_monitor(Context& c) {
  c.null_check(c.frame.top());
  unlock(c, c.frame.top(), &c.scope());
  c.frame.pop();
}

void lock_if_synchronized(Context& c) {
  const Scope& scope = c.scope();
  if (!scope.is_synchronized()) return;
  Value* object = scope.method.flags.is_static() ? c.frame.object_constant(scope.method.holder->mirror)
                                                 : c.frame.at(scope.first_local);
  c.frame.set(scope.lock_slot(), object);
  emit::lock(c, c.frame.load(object));
}

void unlock_if_synchronized(Context& c) {
  const Scope& scope = c.scope();
  if (scope.is_synchronized()) unlock(c, c.frame.at(scope.lock_slot()), scope.caller);
}

void unlock_when_unwinding(Context& c) {
  const Scope& scope = c.scope();
  if (scope.unwind->edges == nullptr) return;
  c.paths.out_of_line([&] {
    c.paths.enter(*scope.unwind);
    unlock_if_synchronized(c);
    c.as.jmp(c.exception_target(scope.caller));
    c.paths.end();
  });
}

}  // namespace tamp::jit::templates
