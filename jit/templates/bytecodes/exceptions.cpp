// Throwing and catching. See `Context::exception_target` for how an exception travels.

#include <algorithm>

#include "jit/templates/bytecodes/templates.h"
#include "jit/x64/emit/types.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::templates {
namespace {

Mem pending_exception() { return MEMBER(kThread, Thread, pending_exception); }

// The exception is on the stack.
void enter_handler(Context& c, const ExceptionHandler& handler, int block) {
  c.as.mov(pending_exception(), 0);
  if (c.scope().speculates && !c.scope().profile.has(handler.target, Note::Reached))
    return c.deoptimize_at(handler.target, ExitReason::Unreached);
  c.as.jmp(
      c.paths.label_of(c.paths.edge_to_block(c.scope(), block, c.frame.snapshot(), c.paths.frequency())));
}

}  // namespace

void throw_object(Context& c) {
  if (debugger != nullptr) return c.deoptimize(ExitReason::Debugger);
  c.null_check(c.frame.top());
  c.as.mov(pending_exception(), c.frame.load_gp(c.frame.top()));
  c.as.jmp(c.exception_target());
  c.paths.end();
}

void dispatch_exception(Context& c) {
  Method& method = c.method();
  const int bci = c.scope().block->start;
  const auto catch_type = [&](const ExceptionHandler& handler) {
    return resolved_class(method.version(), handler.catch_type);
  };
  const bool asks_runtime = std::ranges::any_of(method.handlers, [&](const ExceptionHandler& handler) {
    return handler.covers(bci) && handler.catch_type != 0 && catch_type(handler) == nullptr;
  });
  const Reg spare = c.frame.temporary();
  const Reg exception = c.frame.temporary();
  if (asks_runtime) {
    c.call_runtime<runtime::handler_bci>(method, bci);
    c.as.mov(gp32(spare), kScratch32);
  }
  c.as.mov(gp64(exception), pending_exception());
  c.frame.replace(0, Kind::Reference, exception, &kNotNull);

  const VirtualFrame::Frozen frozen(c.frame);
  c.paths.end();
  int index = 0;
  for (const ExceptionHandler& handler : method.handlers) {
    if (!handler.covers(bci)) continue;
    const int block = c.scope().successor(index++);
    if (handler.catch_type == 0) return enter_handler(c, handler, block);
    const Label next = c.as.new_label();
    if (asks_runtime)
      c.as.cmp(gp32(spare), handler.target);
    else
      emit::test_instance(c, exception, Nullness::NotNull, *catch_type(handler), spare);
    c.as.jne(next);
    enter_handler(c, handler, block);
    c.as.bind(next);
  }
  c.as.jmp(c.exception_target());
}

}  // namespace tamp::jit::templates
