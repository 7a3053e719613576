#include "jit/optimizer/builder/exceptions.h"

#include <algorithm>

#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

// Calls `visit` with each handler of the present bytecode and its block, until that returns true.
template <typename Visit>
bool any_handler(const Scope& scope, Visit visit) {
  if (scope.block->dispatch == kNone) return false;
  const std::span<const int> blocks = scope.flow.successors(scope.flow.blocks[scope.block->dispatch]);
  int index = 0;
  return std::ranges::any_of(scope.method.handlers, [&](const ExceptionHandler& handler) {
    return handler.covers(scope.block->start) && visit(handler, blocks[index++]);
  });
}

bool has_run(const Scope& scope, const ExceptionHandler& handler) {
  return scope.profile.has(handler.target, Note::Reached);
}

// Null if it is not resolved.
Class* catch_type(const Scope& scope, const ExceptionHandler& handler) {
  return handler.catch_type == 0 ? library_layout.object_class
                                 : resolved_class(scope.method.version(), handler.catch_type);
}

// Whether an exception has anything to do before it leaves the code.
bool is_covered(const Builder& b) {
  for (const Scope* scope = b.scope; scope != nullptr; scope = scope->caller) {
    if (scope->block->dispatch != kNone || scope->is_synchronized()) return true;
  }
  return false;
}

bool expects_exception(const Builder& b) {
  for (const Scope* scope = b.scope; scope != nullptr; scope = scope->caller) {
    if (any_handler(*scope, [&](const ExceptionHandler& handler, int) { return has_run(*scope, handler); }))
      return true;
  }
  return b.scope->has(Note::Threw);
}

Node* take_exception(Builder& b) {
  return b.add({.op = Opcode::TakeException, .kind = Kind::Reference, .facts = {.non_null = true}});
}

void throw_in_interpreter(Builder& b, Node* exception) {
  b.end_with({.op = Opcode::Deoptimize,
              .reason = ExitReason::Exception,
              .state = b.state_of(b.scope->first_operand())},
             {exception});
}

// Says whether that was the last handler that can take it.
bool try_handler(Parser& p, Node* exception, const ExceptionHandler& handler, int block) {
  Class* type = catch_type(*p.scope, handler);
  if (type == nullptr) {
    throw_in_interpreter(p, exception);
    return true;
  }
  const auto [caught, passed] = p.fork(p.about_class(Relation::IsInstance, exception, *type), 0.5F);
  p.resume(caught);
  if (p.scope->speculates && !has_run(*p.scope, handler)) {
    throw_in_interpreter(p, exception);
  } else {
    p.push(exception);
    p.jump_to_block(block);
  }
  p.resume(passed);
  return !p.is_reachable();
}

// Runs `try_scope` on the present method and then on each caller, unlocking between them, until it says true.
template <typename TryScope>
void unwind(Parser& p, TryScope try_scope) {
  Scope* const innermost = p.scope;
  for (;; p.scope = p.scope->caller) {
    p.resize(p.scope->first_operand());
    if (try_scope()) break;
    if (p.scope->is_synchronized()) p.add({.op = Opcode::Unlock}, {p.slot(p.scope->lock_slot())});
    if (p.scope->caller == nullptr) break;
  }
  p.scope = innermost;
}

std::string_view class_thrown_by(Service error) {
  switch (error) {
    case Service::NullPointer: return "java/lang/NullPointerException";
    case Service::DivisionByZero: return "java/lang/ArithmeticException";
    case Service::IndexOutOfBounds: return "java/lang/ArrayIndexOutOfBoundsException";
    case Service::ClassCast: return "java/lang/ClassCastException";
    case Service::ArrayStore: return "java/lang/ArrayStoreException";
    default: return "java/lang/NegativeArraySizeException";
  }
}

struct Handler {
  const Scope* scope;
  int block;
};

// The handler that would catch this error, if that is certain, and it drops the exception at once.
std::optional<Handler> handler_that_ignores(const Builder& b, Service error) {
  const Class* thrown = boot_loader().classes.find(Symbol::intern(class_thrown_by(error)));
  std::optional<Handler> found;
  for (const Scope* scope = b.scope; scope != nullptr && thrown != nullptr; scope = scope->caller) {
    const bool is_last = any_handler(*scope, [&](const ExceptionHandler& handler, int block) {
      const Class* type = catch_type(*scope, handler);
      if (type == nullptr || !thrown->is_subtype_of(*type)) return type == nullptr;
      const Bytecode first = decode(scope->method.code, handler.target);
      const bool is_dropped =
          first.op == Op::pop || (first.op == Op::astore && scope->flow.ends_local[first.bci]);
      if (is_dropped && has_run(*scope, handler)) found = {scope, block};
      return true;
    });
    if (is_last) break;
  }
  return found;
}

}  // namespace

Node* add_allocation(Builder& b, Node model, std::span<Node* const> inputs) {
  model.throws_to_caller = !is_covered(b);
  if (is_covered(b) && model.state == nullptr) model.state = b.state_of(b.scope->first_operand());
  return b.add(model, inputs);
}

Node* add_call(Parser& p, Node model, std::span<Node* const> inputs) {
  if (!is_covered(p) || !expects_exception(p)) return add_allocation(p, model, inputs);
  Node* call = p.add(model, inputs);
  constexpr float kChances[] = {1 - tuning::kExceptionChance, tuning::kExceptionChance};
  const ArenaVector<Path> paths = p.split({.op = Opcode::Catch}, {}, kChances);
  p.resume(paths[1]);
  throw_exception(p, take_exception(p));
  p.resume(paths[0]);
  return call;
}

void throw_exception(Parser& p, Node* exception) {
  if (!p.is_reachable()) return;
  unwind(p, [&] {
    return any_handler(*p.scope, [&](const ExceptionHandler& handler, int block) {
      return try_handler(p, exception, handler, block);
    });
  });
  p.end_with({.op = Opcode::Throw}, {exception});
}

void parse_throw(Parser& p) {
  if (debugger != nullptr) return p.deoptimize(ExitReason::Debugger);
  throw_exception(p, check_null(p, p.pop()));
}

// An exception that nobody will look at is never made.
void raise(Parser& p, Service error, std::initializer_list<Node*> arguments) {
  if (!p.is_reachable()) return;
  const std::optional<Handler> handler = handler_that_ignores(p, error);
  if (!handler || !p.allows(Optimization::EscapeAnalysis)) {
    p.add({.op = Opcode::CallRuntime, .bits = static_cast<uint64_t>(error)}, arguments);
    return throw_exception(p, take_exception(p));
  }
  unwind(p, [&] {
    if (p.scope != handler->scope) return false;
    p.push(p.graph.null());
    p.jump_to_block(handler->block);
    return true;
  });
}

// --- Monitors ---

void lock_if_synchronized(Builder& b) {
  if (!b.scope->is_synchronized()) return;
  const Method& method = b.scope->method;
  Node* object = method.flags.is_static() ? b.object(method.holder->mirror) : b.slot(b.scope->first_local);
  b.slot(b.scope->lock_slot()) = object;
  b.add({.op = Opcode::Lock, .state = b.state_of(b.size())}, {object});
}

// If the lock is not held after all, the interpreter does the throwing.
void unlock_if_synchronized(Builder& b) {
  if (b.scope->is_synchronized())
    b.add({.op = Opcode::Unlock, .state = b.state_before_bytecode()}, {b.slot(b.scope->lock_slot())});
}

void parse_monitor_instruction(Parser& p) {
  Node* object = check_null(p, p.pop());
  if (p.bytecode().op == Op::monitorenter)
    p.add({.op = Opcode::Lock, .state = p.state_before_bytecode()}, {object});
  else
    p.add({.op = Opcode::Unlock, .state = p.state_before_bytecode()}, {object});
}

}  // namespace tamp::jit::optimizer
