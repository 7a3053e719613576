// Invariant: the position of a frame that has a callee is a Call, even in a boundary, so a return never asks
// where it is returning to.
#include "interp/frames.h"

#include <algorithm>
#include "interp/tiering.h"
#include "interp/tracing/frame_trace.h"
#include "runtime/meta/method_selection.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/shortcuts.h"
#include "runtime/vm/threads/monitors.h"

namespace tamp::interp {
namespace {

Outcome leave_interpreter(Instruction* /*ip*/, Frame* /*frame*/, uint64_t word, Thread* /*thread*/,
                          double /*real*/) {
  return word;
}

// What a boundary frame seems to be running. Unwinding marks it by clearing its position.
struct BoundaryCode {
  constexpr BoundaryCode() {
    call.result = operand_offset(0);
    leave.handler = leave_interpreter;
  }
  Call call;
  Instruction leave;
};
constinit BoundaryCode boundary_code;

Continuation finish_or_unwind(Thread& thread, const Result<Slot>& result) {
  Frame& caller = *thread.top_frame;
  return result.ok() ? finish_call(caller, position_of<Call>(caller), result.value()) : unwind(thread);
}

void note(const Frame& frame, int bci, Note event) {
  if (is_profiling()) MethodProfile::of(*frame.method).note(bci, event);
}

// Finding a handler may come to a safepoint, and a callee may have overwritten the arguments.
void drop_operands(Frame& frame) {
  if (!frame.method->handlers.empty() || frame.locked || debugger != nullptr)
    std::fill_n(frame.operands(), frame.method->max_stack, Slot{});
}

Continuation enter_handler(Thread& thread, Frame& frame, int bci) {
  note(frame, bci, Note::Reached);
  if (thread.is_observed) debugger->entering_handler(thread);
  Instruction* handler = TranslatedCode::of(*frame.method).entry_at(bci, 1);
  frame.operands()[0] = Slot::of(thread.take_exception());
  return {handler};
}

}  // namespace

Continuation call_method(Thread& thread, Call& call, Method& named) {
  Frame& caller = *thread.top_frame;
  Slot* arguments = slot_at(caller, call.arguments);
  if (is_method_handle_primitive(named.intrinsic)) {
    const Result<Method*> target = method_handle_target(thread, named, arguments);
    return target.ok() ? call_method(thread, call, *target.value()) : unwind(thread);
  }
  if (named.shortcut && !thread.must_interpret) {
    thread.running_shortcut = &named;
    const ShortcutResult result = run_shortcut(thread, named, arguments);
    thread.running_shortcut = nullptr;
    if (result.is_done) return finish_call(caller, call, result.value);
  }
  const Slot* end = arguments + named.argument_slots + frame_slots(named.body());
  if (!slots_reach(thread, end) && !thread.poll(CallerHolds::Nothing, end).ok()) return unwind(thread);
  Method& callee = named.body();
  // It may have been redefined during the poll.
  if (arguments + callee.argument_slots + frame_slots(callee) > end) return call_method(thread, call, named);
  if (!callee.has_code()) return finish_or_unwind(thread, invoke_without_code(thread, callee, arguments));
  if (should_run_compiled(thread, callee))
    return finish_or_unwind(thread, tiers.compiler->run(thread, callee, arguments));
  TranslatedCode& code = TranslatedCode::of(callee);
  push_frame(thread, &caller, frame_above(arguments, callee), code);
  return {code.start()};
}

Continuation leave_hot_loop(Thread& thread, Instruction& next) {
  Frame& frame = *thread.top_frame;
  const auto& header = position_of<CountIteration>(frame);
  const bool must_stay = header.has_operands || (thread.is_observed && debugger->keeps_frame(thread));
  const void* entry = compile_hot_loop(*frame.method, header.bci, must_stay);
  // Only a frame that compiled code has handed back can lie in the reserve, and that has room for no second.
  if (!entry || reinterpret_cast<uintptr_t>(&frame) > thread.bounds.slot_limit) return {&next};
  frame.position = nullptr;
  const Result<Slot> result = tiers.compiler->run_loop(thread, entry, frame);
  if (const void* ip = std::exchange(thread.handed_back, nullptr))
    return {static_cast<Instruction*>(const_cast<void*>(ip))};
  thread.top_frame = frame.caller;
  return finish_or_unwind(thread, result);
}

Continuation return_early(Thread& thread, Slot result) {
  thread.top_frame = thread.top_frame->caller;
  return finish_or_unwind(thread, result);
}

Continuation unwind(Thread& thread) {
  Frame* frame = thread.top_frame;
  for (; !is_boundary(*frame); thread.top_frame = frame = frame->caller) {
    drop_operands(*frame);
    if (debugger != nullptr) {
      debugger->exception_thrown(thread);
      if (const std::optional<Slot> result = debugger->carry_out_requests(thread)) {
        thread.take_exception();
        return return_early(thread, *result);
      }
    }
    const int handler = find_handler(thread, *frame->method, position_of(*frame).bci);
    if (is_tracing()) trace_handler_search(thread, handler);
    if (handler != kNoHandler) return enter_handler(thread, *frame, handler);
    if (thread.is_observed) debugger->method_ending(thread, Thrown{});
    // If this fails, its exception replaces the pending one (JVMS 6.5, athrow).
    if (frame->locked) (void)monitor_exit(thread, *frame->locked);
  }
  frame->position = nullptr;
  return {&boundary_code.leave};
}

Continuation unwind_from_check(Thread& thread) {
  note(*thread.top_frame, position_of(*thread.top_frame).bci, Note::Threw);
  return unwind(thread);
}

Frame& prepare_boundary(Thread& thread) {
  thread.top_frame->position = &boundary_code.call;
  return *thread.top_frame;
}

Result<Slot> execute(Thread& thread, Frame& boundary, Instruction* ip) {
  const Outcome outcome = ip->handler(ip, thread.top_frame, 0, &thread, 0);
  if (!boundary.position) return Thrown{};
  return Slot{outcome};
}

}  // namespace tamp::interp
