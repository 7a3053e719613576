// Handlers for calls and returns. A call between interpreted methods pushes a Frame and jumps.
#include "interp/handlers/machine.h"
#include "interp/linking.h"
#include "runtime/meta/class.h"
#include "runtime/meta/profile.h"

namespace tamp::interp {
namespace {

INLINE Outcome unlinked_call(Machine m, Call& call) {
  for (int i = 0; i < call.copy_count; i++) m.copy<1>(&call.copies[i]);
  return m.continue_with(link_and_call(m.leave(), call));
}

INLINE Outcome call_cached_callee(Machine m, Call& call) {
  return m.continue_with(call_method(m.leave(), call, *call.callee));
}

INLINE Outcome call_any_callee(Machine m, Call& call) {
  return m.continue_with(select_and_call(m.leave(), call));
}

// Whether a call may push the frame at once. If so, it is counted.
template <bool kIsCounted>
INLINE bool admit(Machine m, const Frame* frame, const TranslatedCode& code) {
  if (!slots_reach(*m.thread, end_of(frame, code))) return false;
  if constexpr (kIsCounted) {
    if (code.method->countdown <= 0) return false;
    code.method->countdown--;
  }
  return true;
}

INLINE Outcome enter(Machine m, Frame* frame, TranslatedCode& code) {
  push_frame(m.leave(), m.frame, frame, code);
  m.frame = frame;
  m.word = 0;
  return m.go_to(code.start());
}

// Null where only the general path knows what to do.
INLINE Method* find_in_tables(const CallLink& link, const Class& receiver) {
  const Class* required = link.target.required_interface;
  if (!link.interface && !required) return receiver.vtable[link.table_index];
  if (link.target.dispatch == Dispatch::Direct)
    return receiver.find_interface(*required) ? link.target.method : nullptr;
  if (!link.interface) return nullptr;
  const InterfaceEntry* block = receiver.find_interface(*link.interface);
  if (!block || (required && required != link.interface && !receiver.find_interface(*required)))
    return nullptr;
  return receiver.vtable[block->first_method + link.table_index];
}

// For a receiver that the inline cache does not hold.
template <bool kIsProfiled>
INLINE Outcome call_through_tables(Machine m, Call& call) {
  const Class& receiver = m.read<Object*>(call.receiver)->type();
  const Method* callee = find_in_tables(*call.link, receiver);
  TranslatedCode* code = callee ? callee->translated.load(std::memory_order_acquire) : nullptr;
  if (!code || callee->shortcut) [[unlikely]]
    return m.divert<call_any_callee>();

  Frame* frame = frame_above(&m.slot(call.arguments), *callee);
  if (!admit<kIsProfiled>(m, frame, *code)) [[unlikely]]
    return m.divert<call_any_callee>();
  if (kIsProfiled && !call.link->cache->try_record(receiver)) [[unlikely]]
    return m.divert<call_any_callee>();
  return enter(m, frame, *code);
}

INLINE Outcome try_shortcut(Machine m, Call& call) {
  m.thread->running_shortcut = call.callee.get();
  const ShortcutResult result = call.callee->shortcut(&m.slot(call.arguments));
  m.thread->running_shortcut = nullptr;
  if (!result.is_done) [[unlikely]] {
    m.word = 0;
    m.real = 0;
    return m.divert<call_cached_callee>();
  }
  return m.continue_with(finish_call(*m.frame, call, result.value));
}

template <Action kAction>
INLINE Outcome access_field(Machine m, Call& call, Object& receiver) {
  if constexpr (kAction == Action::GetBoolean)
    return m.produce(call, jint{receiver.at<jboolean>(call.offset)});
  if constexpr (kAction == Action::GetInt) return m.produce(call, receiver.at<jint>(call.offset));
  if constexpr (kAction == Action::GetReference)
    return m.produce(call, load_from<Type::Reference>(receiver, call.offset));
  if constexpr (kAction == Action::GetWide) {
    const jlong bits = receiver.at<jlong>(call.offset);
    m.real = std::bit_cast<jdouble>(bits);
    return m.produce(call, bits);
  }
  const Slot value = m.slot(call.arguments + kSlotBytes);
  if constexpr (kAction == Action::SetBoolean)
    receiver.at<jboolean>(call.offset) = narrowed<Type::Boolean>(value.as<jint>());
  if constexpr (kAction == Action::SetInt) receiver.at<jint>(call.offset) = value.as<jint>();
  if constexpr (kAction == Action::SetReference) {
    if (needs_write_barrier<Type::Reference>(receiver)) [[unlikely]]
      return m.divert<call_cached_callee>();
    store_in<Type::Reference>(receiver, call.offset, value.as<Object*>());
  }
  if constexpr (kAction == Action::SetWide) receiver.at<Slot>(call.offset) = value;
  return m.next(call);
}

template <Action kAction>
INLINE Outcome act(Machine m, Call& call, Object* receiver) {
  if constexpr (kAction == Action::General) {
    return m.divert<call_cached_callee>();
  } else if constexpr (kAction == Action::Enter || kAction == Action::CountAndEnter) {
    auto* frame = reinterpret_cast<Frame*>(&m.slot(call.offset));
    TranslatedCode& code = *call.code;
    if (!admit<kAction == Action::CountAndEnter>(m, frame, code)) [[unlikely]]
      return m.divert<call_cached_callee>();
    return enter(m, frame, code);
  } else if constexpr (kAction == Action::Shortcut) {
    return try_shortcut(m, call);
  } else if constexpr (kAction == Action::Nothing) {
    return m.next(call);
  } else {
    return access_field<kAction>(m, call, *receiver);
  }
}

constexpr bool records(Prelude prelude) { return prelude >= Prelude::RecordAndCheckNull; }

template <Prelude kPrelude, Action kAction, int kCopies>
INLINE Outcome linked_call(Machine m, Call& call) {
  auto* receiver = kPrelude == Prelude::None ? nullptr : m.read<Object*>(call.receiver);
  m.copy<kCopies>(call.copies);
  if constexpr (kPrelude == Prelude::Append) {
    if (call.link->has_receiver && !receiver) [[unlikely]]
      return m.fail<throw_null_pointer>();
    m.slot(call.link->appendix_slot) = Slot::of(call.link->target.appendix);
  } else if constexpr (kPrelude != Prelude::None) {
    if (!receiver) [[unlikely]]
      return m.fail<throw_null_pointer>();
  }
  if constexpr (kPrelude == Prelude::CheckClass || kPrelude == Prelude::RecordAndCheckClass) {
    if (receiver->class_address != call.receiver_class.address()) [[unlikely]]
      return m.divert<call_through_tables<records(kPrelude)>>();
  }
  if constexpr (records(kPrelude)) {
    if (!call.link->cache->try_record(receiver->type())) [[unlikely]]
      return m.divert<call_any_callee>();
  }
  return act<kAction>(m, call, receiver);
}

constexpr bool can_occur(Prelude prelude, Action action) {
  if (action >= Action::GetBoolean) return prelude >= Prelude::CheckNull;
  if (action == Action::Enter) return !records(prelude);
  return action != Action::CountAndEnter || prelude != Prelude::CheckClass;
}

INLINE Call& pop_frame(Machine& m) {
  m.thread->top_frame = m.frame = m.frame->caller;
  return position_of<Call>(*m.frame);
}

template <Type kType, Source kValue>
INLINE Outcome return_value(Machine m, Consumer& instruction) {
  const Stacked<kType> value = narrowed<kType>(m.read<Stacked<kType>, kValue>(instruction.input));
  m.word = Slot::of(value).bits;  // a boundary looks for even a double there
  Call& call = pop_frame(m);
  return m.produce(call, value);
}

INLINE Outcome return_nothing(Machine m, Consumer& /*instruction*/) {
  m.word = 0;
  Call& call = pop_frame(m);
  return m.next(call);
}

}  // namespace

Handler unlinked_call_handler() { return handler<unlinked_call>; }

Handler call_handler(Prelude prelude, Action action, int copy_count) {
  return specialize(
      []<Prelude kPrelude, Action kAction, int kCopies>() -> Handler {
        if constexpr (can_occur(kPrelude, kAction)) return handler<linked_call<kPrelude, kAction, kCopies>>;
        UNREACHABLE();
      },
      Between<Prelude::None, Prelude::RecordAndCheckClass>{prelude},
      Between<Action::General, Action::SetWide>{action}, Between<0, kMaxCopies>{copy_count});
}

Handler return_handler(Type type, Source value) {
  if (type == Type::Void) return handler<return_nothing>;
  return specialize([]<Type kType, Source kValue> { return handler<return_value<kType, kValue>>; },
                    MovedType{as_moved(type)}, AnySource{value});
}

}  // namespace tamp::interp
