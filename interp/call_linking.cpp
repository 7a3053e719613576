// Links calls. A call caches the callee of its first receiver, and how that callee is best run.
// Invariant: one thread claims a call and fills its cache, once. Other receivers go through the tables.
#include "interp/handlers/handlers.h"
#include "interp/linking.h"
#include "interp/tiering.h"
#include "interp/trivial_methods.h"
#include "runtime/base/options.h"
#include "runtime/classfile/flow.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/meta/profile.h"
#include "runtime/object/object.h"
#include "runtime/vm/debugger.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/linking/initialization.h"

namespace tamp::interp {
namespace {

using Shape = Triviality::Shape;

CallLink describe(Method& caller, const Call& call, Op op, const CallTarget& target) {
  const Method& method = *target.method;
  const bool is_recorded =
      is_profiling() && (op == Op::invokevirtual || target.required_interface) && !method.flags.is_static();
  return {
      .target = target,
      .table_index = method.table_index,
      .interface = target.dispatch == Dispatch::Interface ? method.holder : nullptr,
      .cache = is_recorded ? &MethodProfile::of(caller).cache_at(call.bci) : nullptr,
      .appendix_slot = call.arguments + (method.argument_slots - 1) * kSlotBytes,
      .has_receiver = has_receiver(op),
  };
}

Prelude prelude_for(const CallLink& link) {
  if (link.target.appendix) return Prelude::Append;
  if (!link.has_receiver) return Prelude::None;
  if (link.target.dispatch == Dispatch::Direct && !link.target.required_interface)
    return link.cache ? Prelude::RecordAndCheckNull : Prelude::CheckNull;
  return link.cache ? Prelude::RecordAndCheckClass : Prelude::CheckClass;
}

std::optional<Action> accessor_action(const Triviality& accessor) {
  const bool gets = accessor.shape == Shape::Getter;
  switch (accessor.field->type) {
    case Type::Boolean: return gets ? Action::GetBoolean : Action::SetBoolean;
    case Type::Int:
    case Type::Float: return gets ? Action::GetInt : Action::SetInt;
    case Type::Reference: return gets ? Action::GetReference : Action::SetReference;
    case Type::Long:
    case Type::Double: return gets ? Action::GetWide : Action::SetWide;
    default: return std::nullopt;
  }
}

// Also fills in what the action needs.
Action choose_action(Call& call, Method& callee, const Triviality& triviality) {
  if (callee.shortcut) return debugger != nullptr ? Action::General : Action::Shortcut;
  if (triviality.shape == Shape::Empty) return Action::Nothing;
  if (const std::optional<Action> action = triviality.field ? accessor_action(triviality) : std::nullopt) {
    call.offset = static_cast<int32_t>(triviality.field->offset);
    return *action;
  }
  if (!callee.has_code() || callee.replacement != nullptr) return Action::General;
  if (is_profiling() && (callee.is_compiled() || options.jit.count == 0)) return Action::General;
  call.code = &TranslatedCode::of(callee);
  call.offset = call.arguments + callee.max_locals * kSlotBytes;
  return is_profiling() ? Action::CountAndEnter : Action::Enter;
}

// It leaves the call as it is if it is too early to tell.
void try_quicken(Method& caller, Call& call, const CallLink& link, Class* receiver, Method& callee) {
  if (callee.flags.is_static() && !callee.holder->is_initialized()) return;
  const Triviality triviality = callee.shortcut ? Triviality() : triviality_of(callee);
  if (triviality.shape == Shape::NotYetKnown || std::atomic_ref(call.is_claimed).exchange(true)) return;

  const Prelude prelude = prelude_for(link);
  if (prelude != Prelude::None && prelude != Prelude::CheckNull)
    call.link = caller.metadata().create<CallLink>(link);
  call.receiver_class = receiver;
  call.callee = &callee;
  // Only a call that checks the receiver's class has a callee that depends on it.
  link_weakly(&call, receiver, [](void* site) { static_cast<Call*>(site)->receiver_class = nullptr; });
  const Action action = choose_action(call, callee, triviality);
  if (action >= Action::Nothing) call.older_folded = TranslatedCode::of(caller).folded_calls.exchange(&call);
  call.quicken(call_handler(prelude, action, call.copy_count));
}

Continuation select_and_call(Thread& thread, Call& call, const CallLink& link, bool may_quicken) {
  Frame& frame = *thread.top_frame;
  Method* callee = link.target.method;
  Class* receiver = nullptr;
  if (!callee->flags.is_static()) {
    receiver = &slot_at(frame, call.arguments)->as<Object*>()->type();
    const Result<Method*> selected = select_method(thread, link.target, *receiver);
    if (!selected.ok()) return unwind_from_check(thread);
    callee = selected.value();
    if (link.cache) link.cache->record(*receiver, callee);
  }
  if (may_quicken) try_quicken(*frame.method, call, link, receiver, *callee);
  return call_method(thread, call, *callee);
}

}  // namespace

void unlink_calls_to_replaced_methods() {
  for_each_method([](const Method& method) {
    TranslatedCode* code = method.translated;
    if (code == nullptr) return;
    if (method.replacement != nullptr) code->turn_calls_away();
    for (Call* next = code->folded_calls.exchange(nullptr); next != nullptr;) {
      Call& call = *std::exchange(next, next->older_folded.get());
      // A callee whose class has been unloaded is gone.
      const bool is_in_use = call.receiver_class.get() != nullptr || call.link.get() == nullptr;
      if (is_in_use && triviality_of(*call.callee).shape != Shape::None) {
        call.older_folded = code->folded_calls.exchange(&call);
      } else {
        call.is_claimed = false;
        call.quicken(unlinked_call_handler());
      }
    }
  });
}

Continuation link_and_call(Thread& thread, Call& call) {
  Frame& frame = *thread.top_frame;
  const Bytecode bytecode = current_bytecode(thread);
  const Result<CallTarget> target = resolve_call(thread, *frame.method, bytecode);
  if (!target.ok()) return unwind(thread);
  const CallLink link = describe(*frame.method, call, bytecode.op, target.value());

  if (link.has_receiver && !slot_at(frame, call.arguments)->as<Object*>()) {
    (void)throw_null_pointer(thread);
    return unwind_from_check(thread);
  }
  const Method& method = *link.target.method;
  if (method.flags.is_static() && !ensure_initialized(thread, *method.holder).ok()) return unwind(thread);
  if (link.target.appendix) *slot_at(frame, link.appendix_slot) = Slot::of(link.target.appendix);
  return select_and_call(thread, call, link, /*may_quicken=*/true);
}

Continuation select_and_call(Thread& thread, Call& call) {
  return select_and_call(thread, call, *call.link, /*may_quicken=*/false);
}

}  // namespace tamp::interp
