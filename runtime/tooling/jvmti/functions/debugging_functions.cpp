// JVMTI's functions for breakpoints, watched fields, locals, and ending frames early.

#include <algorithm>

#include "runtime/base/arithmetic.h"
#include "runtime/base/java_version.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/tooling/jvmti/breakpoints.h"
#include "runtime/tooling/jvmti/frames.h"
#include "runtime/tooling/jvmti/tool_state.h"
#include "runtime/vm/execution/tiers.h"

namespace tamp::jvmti {
namespace {

using Request = FrameRequest::Kind;

// --- Breakpoints and watches ---

Status status_of_change(bool has_changed, bool is_wanted) {
  return has_changed ? kOk : is_wanted ? JVMTI_ERROR_DUPLICATE : JVMTI_ERROR_NOT_FOUND;
}

template <bool kIsWanted>
Status change_breakpoint(Call call, Method& method, jlocation location) {
  if (location < 0 || location >= std::ssize(method.code)) return JVMTI_ERROR_INVALID_LOCATION;
  const Safepoint safepoint(call.thread);
  return status_of_change(set_breakpoint({&call.env, &declaration_of(method), location}, kIsWanted),
                          kIsWanted);
}

template <jvmtiEvent kEvent, bool kIsWanted>
Status change_watch(Call call, Class& /*type*/, Field& field) {
  const Safepoint safepoint(call.thread);
  return status_of_change(set_watch({&call.env, &field, kEvent}, kIsWanted), kIsWanted);
}

// --- One frame ---

struct TargetFrame : Activation {
  Thread& thread;
  int height;
  const Activation* caller;  // null for the oldest

  bool has(const FrameRequest& request) const { return request.method == method && request.height == height; }

  // Only the interpreter carries a request out.
  Status add(FrameRequest request) const {
    if (callee != nullptr && !tiers.compiler->deoptimize_caller(*callee)) return JVMTI_ERROR_OPAQUE_FRAME;
    request.method = method;
    request.height = height;
    ToolState::of(thread).requests.push_back(request);
    update_observation(thread);
    return kOk;
  }

  // The newest, or null.
  template <typename Predicate>
  const FrameRequest* find(Predicate is_wanted) const {
    const FrameRequest* found = nullptr;
    for (const FrameRequest& request : ToolState::of(thread).requests)
      if (has(request) && is_wanted(request)) found = &request;
    return found;
  }
};

enum class Needs : uint8_t { Nothing, Suspension };

template <typename Body>
Status with_frame(Call call, JavaThread target, jint depth, Needs needs, Body body) {
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return with_thread(call, target, [&](Thread& thread) {
    if (needs == Needs::Suspension) TRY_STATUS(check_suspended(call, thread));
    const std::vector<Activation> frames = frames_of(thread);
    const int height = static_cast<int>(frames.size()) - depth;
    if (height <= 0) return JVMTI_ERROR_NO_MORE_FRAMES;
    return body(TargetFrame{frames[depth], thread, height, height > 1 ? &frames[depth + 1] : nullptr});
  });
}

// The descriptor's class may not be loaded, so it goes by names.
bool is_assignable(const Class& type, std::string_view descriptor) {
  if (type.descriptor() == descriptor) return true;
  if (descriptor.starts_with('['))
    return type.is_array() && is_assignable(*type.component, descriptor.substr(1));
  return (type.super != nullptr && is_assignable(*type.super, descriptor)) ||
         std::ranges::any_of(type.interfaces,
                             [&](const Class* each) { return is_assignable(*each, descriptor); });
}

template <typename T>
constexpr Kind kKindOf = std::is_same_v<T, jint>      ? Kind::Int
                         : std::is_same_v<T, jlong>   ? Kind::Long
                         : std::is_same_v<T, jfloat>  ? Kind::Float
                         : std::is_same_v<T, jdouble> ? Kind::Double
                                                      : Kind::Reference;

template <typename T>
bool fits(T value, std::string_view descriptor) {
  if constexpr (kKindOf<T> == Kind::Reference) {
    if (value != nullptr && !is_assignable(value->type(), descriptor)) return false;
  }
  return kind_of(type_of(descriptor.front())) == kKindOf<T>;
}

// --- Locals ---

Needs for_locals() { return java_version >= 25 ? Needs::Suspension : Needs::Nothing; }

Status check_local(const Activation& frame, jint slot, Kind kind) {
  if (frame.tier == Tier::Native) return JVMTI_ERROR_OPAQUE_FRAME;
  const std::vector<Kind> kinds = local_kinds(frame);
  if (slot < 0 || slot >= std::ssize(kinds) || kinds[slot] == Kind::Void) return JVMTI_ERROR_INVALID_SLOT;
  return kinds[slot] == kind ? kOk : JVMTI_ERROR_TYPE_MISMATCH;
}

template <typename T>
Status give_local(Call call, const TargetFrame& frame, jint slot, T& value) {
  const FrameRequest* change = frame.find(
      [&](const FrameRequest& each) { return each.kind == Request::SetLocal && each.slot == slot; });
  const std::optional<Slot> content = change != nullptr ? change->value : read_local(frame, slot);
  if (!content) return JVMTI_ERROR_OPAQUE_FRAME;
  if constexpr (kKindOf<T> == Kind::Reference)
    value = call.local(content->as<Object*>());
  else
    value = content->as<T>();
  return kOk;
}

template <typename T>
Status get_local(Call call, JavaThread target, jint depth, jint slot, T& value) {
  return with_frame(call, target, depth, for_locals(), [&](const TargetFrame& frame) {
    TRY_STATUS(check_local(frame, slot, kKindOf<T>));
    return give_local(call, frame, slot, value);
  });
}

Status get_receiver(Call call, JavaThread target, jint depth, jobject& value) {
  return with_frame(call, target, depth, for_locals(), [&](const TargetFrame& frame) {
    if (frame.method->flags.is_static()) return JVMTI_ERROR_INVALID_SLOT;
    if (frame.tier != Tier::Native) TRY_STATUS(check_local(frame, 0, Kind::Reference));
    return give_local(call, frame, 0, value);
  });
}

template <typename T>
Status set_local(Call call, JavaThread target, jint depth, jint slot, T value) {
  return with_frame(call, target, depth, for_locals(), [&](const TargetFrame& frame) {
    TRY_STATUS(check_local(frame, slot, kKindOf<T>));
    const std::optional<LocalVariable> variable = local_variable(*frame.method, slot, frame.bci);
    if (variable && !fits(value, variable->descriptor.text())) return JVMTI_ERROR_TYPE_MISMATCH;
    return frame.add({.kind = Request::SetLocal, .slot = slot, .value = Slot::of(value)});
  });
}

// --- Ending frames ---

Status notify_frame_pop(Call call, JavaThread target, jint depth) {
  return with_frame(call, target, depth, Needs::Suspension, [&](const TargetFrame& frame) {
    if (frame.tier == Tier::Native) return JVMTI_ERROR_OPAQUE_FRAME;
    if (frame.find([&](const FrameRequest& each) { return each.env == &call.env; }))
      return JVMTI_ERROR_DUPLICATE;
    return frame.add({.kind = Request::NotifyPop, .env = &call.env});
  });
}

Status clear_frame_pops(Call call, JavaThread target) {
  return with_thread(call, target, [&](Thread& thread) {
    TRY_STATUS(check_suspended(call, thread));
    std::erase_if(ToolState::of(thread).requests,
                  [&](const FrameRequest& each) { return each.env == &call.env; });
    update_observation(thread);
    return kOk;
  });
}

// The caller must be at an instruction that passes just these arguments, and the locals must still hold such.
bool can_repeat_call(const TargetFrame& frame) {
  const Method& callee = *frame.method;
  const Activation& caller = *frame.caller;
  if (caller.tier == Tier::Native || frame.tier == Tier::Native) return false;
  const Bytecode call = decode(caller.method->code, caller.bci);
  const ConstantPool& constants = caller.method->constants();
  if (!is_between(call.op, Op::invokevirtual, Op::invokeinterface) ||
      constants.member_name(call.operand) != callee.name ||
      constants.member_descriptor(call.operand) != callee.descriptor)
    return false;
  const std::vector<Kind> now = local_kinds(frame), at_start = local_kinds({frame.method, 0});
  return std::equal(now.begin(), now.begin() + callee.argument_slots, at_start.begin()) &&
         (caller.callee == nullptr || tiers.compiler->deoptimize_caller(*caller.callee));
}

Status end_frame(const TargetFrame& frame, FrameRequest request) {
  if (frame.find(std::mem_fn(&FrameRequest::ends_frame))) return JVMTI_ERROR_OPAQUE_FRAME;
  request.later_exception = frame.thread.asynchronous_exception;
  TRY_STATUS(frame.add(request));
  frame.thread.asynchronous_exception = nullptr;
  return kOk;
}

Status pop_frame(Call call, NamedThread target) {
  return with_frame(call, target, 0, Needs::Suspension, [&](const TargetFrame& frame) {
    if (frame.caller == nullptr) return JVMTI_ERROR_NO_MORE_FRAMES;
    return can_repeat_call(frame) ? end_frame(frame, {.kind = Request::Pop}) : JVMTI_ERROR_OPAQUE_FRAME;
  });
}

template <typename T>
Status force_return(Call call, JavaThread target, T value) {
  return with_frame(call, target, 0, Needs::Suspension, [&](const TargetFrame& frame) {
    if (frame.tier == Tier::Native) return JVMTI_ERROR_OPAQUE_FRAME;
    if (!fits(value, return_descriptor(frame.method->descriptor.text()))) return JVMTI_ERROR_TYPE_MISMATCH;
    if constexpr (kKindOf<T> == Kind::Int) value = java::narrow(value, frame.method->return_type);
    return end_frame(frame, {.kind = Request::Return, .value = Slot::of(value)});
  });
}

Status force_void_return(Call call, JavaThread target) {
  return with_frame(call, target, 0, Needs::Suspension, [&](const TargetFrame& frame) {
    if (frame.tier == Tier::Native) return JVMTI_ERROR_OPAQUE_FRAME;
    return frame.method->return_type == Type::Void ? end_frame(frame, {.kind = Request::Return})
                                                   : JVMTI_ERROR_TYPE_MISMATCH;
  });
}

}  // namespace

void add_debugging_functions(FunctionTable& table) {
  using enum Capability;
  jvmtiInterface_1_& named = table.named;
  named.SetBreakpoint = when_live<change_breakpoint<true>, BreakpointEvents>;
  named.ClearBreakpoint = when_live<change_breakpoint<false>, BreakpointEvents>;
  named.SetFieldAccessWatch = when_live<change_watch<JVMTI_EVENT_FIELD_ACCESS, true>, FieldAccessEvents>;
  named.ClearFieldAccessWatch = when_live<change_watch<JVMTI_EVENT_FIELD_ACCESS, false>, FieldAccessEvents>;
  named.SetFieldModificationWatch =
      when_live<change_watch<JVMTI_EVENT_FIELD_MODIFICATION, true>, FieldModificationEvents>;
  named.ClearFieldModificationWatch =
      when_live<change_watch<JVMTI_EVENT_FIELD_MODIFICATION, false>, FieldModificationEvents>;

#define X(Name, Given, Taken)                                               \
  named.GetLocal##Name = when_live<get_local<Given>, AccessLocalVariables>; \
  named.SetLocal##Name = when_live<set_local<Taken>, AccessLocalVariables>; \
  named.ForceEarlyReturn##Name = when_live<force_return<Taken>, ForceEarlyReturn>
  X(Object, jobject, Object*);
  X(Int, jint, jint);
  X(Long, jlong, jlong);
  X(Float, jfloat, jfloat);
  X(Double, jdouble, jdouble);
#undef X
  named.GetLocalInstance = when_live<get_receiver, AccessLocalVariables>;
  named.ForceEarlyReturnVoid = when_live<force_void_return, ForceEarlyReturn>;

  named.NotifyFramePop = when_live<notify_frame_pop, FramePopEvents>;
  table.set<Status(jvmtiEnv*, jthread)>(67, when_live<clear_frame_pops, FramePopEvents>);
  named.PopFrame = when_live<pop_frame, PopFrame>;
}

}  // namespace tamp::jvmti
