// Calls from C++ and from compiled code. Each leaves a boundary frame, so that stack walks can cross it.
#include "runtime/vm/execution/calls.h"

#include <algorithm>

#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/shortcuts.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "runtime/vm/threads/monitors.h"

namespace tamp {
namespace {

Result<Slot> run_locked(Thread& thread, NativeFunction body, Method& method, Slot* arguments) {
  Object& locked = lock_of(method, arguments);
  monitor_enter(thread, locked);
  const Result<Slot> result = body(thread, method, arguments);
  TRY(monitor_exit(thread, locked));
  return result;
}

Result<Slot> run_native(Thread& thread, NativeFunction body, Method& method, Slot* arguments) {
  return method.flags.is_synchronized() ? run_locked(thread, body, method, arguments)
                                        : body(thread, method, arguments);
}

[[gnu::noinline]] Result<Slot> run_observed(Thread& thread, NativeFunction body, Method& method,
                                            Slot* arguments) {
  debugger->method_entered(thread);
  const Result<Slot> result = run_native(thread, body, method, arguments);
  debugger->method_ending(thread, result);
  return result;
}

// Where a call would end on the slot stack: it takes its arguments, a boundary, and an interpreted frame.
const Slot* end_of_call(const Thread& thread, const Method& method) {
  return first_free_slot(thread) + kFrameSlots + method.argument_slots + frame_slots(method);
}

// There is room on both stacks.
Result<Slot> enter(Thread& thread, Method& method, const Slot* arguments) {
  Slot* free = first_free_slot(thread);
  if (!method.has_code()) {
    for (int i = 0; i < method.argument_slots; i++) free[i] = arguments[i];
    return invoke_without_code(thread, method, free);
  }
  const Boundary boundary(thread, free);
  return tiers.interpreter->run(thread, method, arguments);
}

// Polling and initialising a class may both overwrite `Thread::arguments`, so these two work on a copy.
struct SavedArguments {
  SavedArguments(const Method& method, const Slot* arguments) {
    std::copy_n(arguments, method.argument_slots, slots);
  }
  Slot slots[kMaxArgumentSlots] = {};
};

[[gnu::noinline]] Result<Slot> poll_and_enter(Thread& thread, Method& method, const Slot* arguments) {
  const SavedArguments saved(method, arguments);
  TRY(thread.poll(CallerHolds::Objects, end_of_call(thread, method)));
  return enter(thread, method, saved.slots);
}

[[gnu::noinline]] Result<Slot> initialize_and_invoke(Thread& thread, Method& method, const Slot* arguments) {
  const SavedArguments saved(method, arguments);
  TRY(initialize(thread, *method.holder));
  return forward_call(thread, method, saved.slots);
}

Method& named_target(const Method& primitive, const Slot* arguments) {
  return target_of_member(*arguments[primitive.argument_slots - 1].as<Object*>());
}

Result<Slot> invoke_primitive(Thread& thread, const Method& primitive, const Slot* arguments) {
  if (primitive.intrinsic == Intrinsic::LinkToStatic) {
    Method& target = named_target(primitive, arguments);
    if (!target.holder->is_initialized()) return initialize_and_invoke(thread, target, arguments);
  }
  return forward_call(thread, *TRY(method_handle_target(thread, primitive, arguments)), arguments);
}

}  // namespace

Result<Slot> invoke(Thread& thread, Method& method, const Slot* arguments) {
  const RuntimeFrames callers(thread, CallerHolds::Objects);
  return forward_call(thread, method, arguments);
}

Result<Slot> forward_call(Thread& thread, Method& method, const Slot* arguments) {
  if (method.shortcut) {
    const ShortcutResult result = run_shortcut(thread, method, arguments);
    if (result.is_done) return result.value;
  }
  if (is_method_handle_primitive(method.intrinsic)) return invoke_primitive(thread, method, arguments);
  Method& body = method.body();
  if (thread.should_poll() || !slots_reach(thread, end_of_call(thread, body))) [[unlikely]]
    return poll_and_enter(thread, body, arguments);
  return enter(thread, body, arguments);
}

Result<Slot> invoke_without_code(Thread& thread, Method& method, Slot* arguments) {
  if (!method.flags.is_native())
    return thread.raise(JavaError::AbstractMethod, "'" + method.java_signature() + "'");

  const Boundary boundary(thread, arguments + method.argument_slots, &method);
  NativeFunction body = method.native.load(std::memory_order_acquire);
  if (!body) [[unlikely]] {
    body = TRY(class_library->link_native(thread, method));
    method.native.store(body, std::memory_order_release);
  }
  if (thread.is_observed) [[unlikely]]
    return run_observed(thread, body, method, arguments);
  return run_native(thread, body, method, arguments);
}

Object& lock_of(const Method& method, const Slot* arguments) {
  return method.flags.is_static() ? *method.holder->mirror : *arguments[0].as<Object*>();
}

Method& target_of_member(Object& member_name) {
  return *HeapRef(member_name, library_layout.member_name_resolved)
              ->at<Method*>(library_layout.resolved_method_target);
}

Method& target_of_handle(Object& method_handle) {
  Object& form = *HeapRef(method_handle, library_layout.method_handle_form);
  return target_of_member(*HeapRef(form, library_layout.lambda_form_entry));
}

Result<Method*> method_handle_target(Thread& thread, const Method& primitive, const Slot* arguments) {
  if (primitive.intrinsic == Intrinsic::LinkToStatic) {
    Method& target = named_target(primitive, arguments);
    TRY(ensure_initialized(thread, *target.holder));
    return &target;
  }

  auto* receiver = arguments[0].as<Object*>();
  if (!receiver) return throw_null_pointer(thread);
  if (primitive.intrinsic == Intrinsic::InvokeBasic) return &target_of_handle(*receiver);
  Method& target = named_target(primitive, arguments);
  if (primitive.intrinsic == Intrinsic::LinkToSpecial) return &target;
  return select_method(thread, virtual_call_to(target), receiver->type());
}

}  // namespace tamp
