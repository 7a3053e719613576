// A bytecode's line is written before it runs and the frame's line after, so that whatever it calls or throws
// comes between them. Invariant: a thread has a TracedCall for each of its traced frames, and for no other.
#include "interp/tracing/frame_trace.h"

#include <fmt/core.h>

#include "interp/frames.h"
#include "interp/tracing/explanations.h"
#include "runtime/base/log.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/meta/method_selection.h"
#include "runtime/object/heap_ref.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp::interp {
namespace {

using inspect::source_position;

constexpr int kDeepestIndent = 16;  // calls; recursion must not push the text out of sight
constexpr int kBytecodeWidth = 26, kStackWidth = 20;

struct TracedCall {
  FrameView view;
  TracedCall* outer;
  int depth;
  std::optional<Bytecode> running;
  std::string source_line;  // the last one shown
};

thread_local TracedCall* innermost = nullptr;
thread_local int thread_number = 0;
std::atomic<int> traced_threads = 0;

TracedCall& begin_call(Frame& frame) {
  if (thread_number == 0) thread_number = ++traced_threads;
  return *(innermost = new TracedCall{FrameView(frame), innermost, innermost ? innermost->depth + 1 : 0});
}

void end_call() { delete std::exchange(innermost, innermost->outer); }

// Lines of all threads but the first say whose they are.
template <typename... Arguments>
void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  std::string line = thread_number > 1 ? fmt::format("[thread {}] ", thread_number) : "";
  for (int depth = 0; depth < innermost->depth && depth < kDeepestIndent; depth++) line += "|   ";
  trace_log.write(line + fmt::format(format, std::forward<Arguments>(arguments)...) + '\n');
}

// --- Callers ---

// The top frame's, unless C++ has called it.
std::optional<Activation> java_caller(const Thread& thread) {
  const Frame& frame = *thread.top_frame;
  if (frame.method->is_class_initializer() || (is_boundary(*frame.caller) && !frame.caller->compiled_caller))
    return std::nullopt;
  StackWalk walk(thread);
  walk.next();
  if (walk.done() || walk->tier == Tier::Native) return std::nullopt;
  return decode(walk->method->code, walk->bci).is_call() ? std::optional(*walk) : std::nullopt;
}

std::string place_text(const Method& method, int bci) {
  return fmt::format("bci {} of {} ({})", bci, inspect::short_name(method), source_position(method, bci));
}

std::string caller_text(const Thread& thread) {
  const std::optional<Activation> caller = java_caller(thread);
  return caller ? place_text(*caller->method, caller->bci) : "the VM";
}

std::string return_address_text(const Thread& thread) {
  const std::optional<Activation> caller = java_caller(thread);
  if (!caller) return "back to the VM";
  const int next_bci = decode(caller->method->code, caller->bci).next_bci;
  return "the return address is " + place_text(*caller->method, next_bci);
}

// --- Calls ---

std::string table_slot_text(const CallTarget& target) {
  const Method& method = *target.method;
  if (target.dispatch == Dispatch::Virtual) return fmt::format("vtable slot {}", method.table_index);
  return fmt::format("itable slot {} for {}", method.table_index, method.holder->java_name());
}

void show_selection(const CallTarget& target, const FrameView& view) {
  const auto* receiver = view.slot_below_top(target.method->argument_slots).as<Object*>();
  if (!receiver) return say("        the receiver is null");
  const std::string type = inspect::type_name(receiver->type());
  const Method* selected = selected_method(target, receiver->type());
  if (!selected) return say("        the receiver's class, {}, does not implement the interface", type);
  say("        the receiver's class is {}, whose {} holds {}", type, table_slot_text(target),
      selected->is_selection_failure ? "no method that can run" : selected->qualified_name());
}

Result<void> show_call(Thread& thread, const Bytecode& call, const FrameView& view) {
  const CallTarget target = TRY(resolve_call(thread, *view.frame().method, call));
  const Method& method = *target.method;
  const bool is_adapter = method.flags.is_static() && call.op != Op::invokestatic;
  const std::string_view how = is_adapter ? ", an adapter that the class library has made"
                               : target.dispatch == Dispatch::Direct ? ", which is called directly"
                                                                     : "";
  say("        #{} resolves to {}{}{}", call.operand, method.flags.is_native() ? "native " : "",
      method.qualified_name(), how);
  if (target.dispatch != Dispatch::Direct) show_selection(target, view);
  return {};
}

// --- Exceptions ---

std::string exception_text(Object& exception) {
  Object* message = HeapRef(exception, library_layout.throwable_message);
  const std::string text = inspect::value_text(Kind::Reference, Slot::of(&exception));
  return message ? fmt::format("{} ({})", text, inspect::value_text(Kind::Reference, Slot::of(message)))
                 : text;
}

// `find_handler` has resolved the catch types that it came to.
void show_exception_table(const Method& method, int bci, const Class& thrown) {
  if (method.handlers.empty()) say("        the method has no exception table");
  for (const ExceptionHandler& row : method.handlers) {
    const Class* caught = row.catch_type != 0 ? resolved_class(method.version(), row.catch_type) : nullptr;
    const bool matches =
        row.covers(bci) && (row.catch_type == 0 || (caught && thrown.is_subtype_of(*caught)));
    say("        handler at {} for {} in [{}, {}): {}", row.target,
        row.catch_type != 0 ? inspect::constant_text(method.version(), row.catch_type) : "anything",
        row.start, row.end,
        matches           ? "matches"
        : row.covers(bci) ? "another type"
                          : fmt::format("does not cover {}", bci));
    if (matches) return;
  }
}

}  // namespace

Result<void> trace_entry(Thread& thread) {
  const Method& method = begin_call(*thread.top_frame).view.method();
  say("enter {}, called from {}", method.qualified_name(), caller_text(thread));
  say("  new frame (local slots: {}, stack slots: {}){}{}", method.max_locals, method.max_stack,
      method.argument_slots > 0 ? "; the arguments become the first locals" : "",
      method.flags.is_synchronized() ? "; the method takes a lock" : "");
  return {};
}

Result<void> trace_bytecode(Thread& thread) {
  TracedCall& call = *innermost;
  FrameView& view = call.view;
  const Method& method = view.method();
  const Bytecode bytecode = decode(method.code, position_of(view.frame()).bci);
  if (call.running) view.apply(*call.running);
  call.running = bytecode;
  say("        stack {:{}} locals {}", view.stack_text(), kStackWidth - 1, view.locals_text(bytecode.bci));

  const std::string here = source_position(method, bytecode.bci);
  if (std::exchange(call.source_line, here) != here) say("  {}", here);
  say("  {:4}: {:{}}; {}", bytecode.bci, inspect::bytecode_text(method, bytecode.bci) + ' ', kBytecodeWidth,
      explain(bytecode, view));
  if (bytecode.is_call()) return show_call(thread, bytecode, view);
  if (bytecode.flow() == Flow::Return) {
    say("leave {}{}; {}", inspect::short_name(method),
        bytecode.op == Op::return_ ? "" : " with " + view.operand_text(0), return_address_text(thread));
    end_call();
  }
  return {};
}

void trace_handler_search(Thread& thread, int handler_bci) {
  Frame& frame = *thread.top_frame;
  const Method& method = *frame.method;
  if (!innermost || &innermost->view.frame() != &frame) {
    // A return that fails to unlock throws after the trace has left the method.
    if (!method.flags.is_synchronized() || !is_traced(method)) return;
    begin_call(frame);
  }
  const int bci = position_of(frame).bci;
  say("        {} is thrown at bci {}", exception_text(*thread.pending_exception), bci);
  show_exception_table(method, bci, thread.pending_exception->type());
  if (handler_bci == kNoHandler) {
    say("leave {} with the exception; the search goes on at {}", inspect::short_name(method),
        caller_text(thread));
    return end_call();
  }
  say("        clear the stack, push the exception and go to {}", handler_bci);
  innermost->running.reset();
  innermost->view.enter_handler();
}

}  // namespace tamp::interp
