#include "jit/code/runtime_calls.h"

#include <cstring>

#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/diagnostics/log.h"
#include "runtime/base/arithmetic.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/meta/profile.h"
#include "runtime/object/write_barrier.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"

namespace tamp::jit::runtime {
namespace {

template <typename T>
Result<Slot> as_slot(Result<T> result) {
  if (!result.ok()) return Thrown{};
  if constexpr (std::is_void_v<T>)
    return Slot{};
  else
    return Slot::of(result.value());
}

}  // namespace

// A dispatch block that heads a loop polls with its exception pending, and goes on with whichever is then.
Result<Slot> poll(Thread& thread) {
  if (thread.pending_exception == nullptr) return as_slot(thread.poll(CallerHolds::Nothing));
  serve_requests(thread, CallerHolds::Nothing);
  return Slot{};
}

Result<Slot> lock(Thread& thread, Object& object) {
  monitor_enter(thread, object, CallerHolds::Nothing);
  return Slot{};
}

Result<Slot> unlock(Thread& thread, Object& object) { return as_slot(monitor_exit(thread, object)); }

Result<Slot> wake_sleeper(Thread& /*thread*/, Object& unlocked) {
  wake_lock_sleeper(unlocked);
  return Slot{};
}

Result<Slot> initialize(Thread& thread, Class& type) { return as_slot(ensure_initialized(thread, type)); }

// A fault costs microseconds, so code in which one happened is replaced by code that tests for null.
Result<Slot> null_pointer(Thread& thread) {
  const void* return_address = thread.compiled_exit->return_address;
  CompiledCode& code = *code_at(return_address);
  const Position& position = *code.site_at(return_address)->position;
  MethodProfile& profile = MethodProfile::of(*position.method);
  if (!profile.has(position.bci, Note::Threw)) {
    const std::lock_guard guard(compiler_lock);
    profile.note(position.bci, Note::Threw);
    if (!code.is_discarded) {
      discard(code);
      log_discard(code, position, "a null turned up");
    }
  }
  return throw_null_pointer(thread);
}

Result<Slot> division_by_zero(Thread& thread) { return throw_division_by_zero(thread); }

Result<Slot> index_out_of_bounds(Thread& thread, Array& array, jint index) {
  return throw_index_out_of_bounds(thread, index, array.length);
}

Result<Slot> handler_bci(Thread& thread, Method& method, int bci) {
  return Slot::of(find_handler(thread, method, bci));
}

Result<Slot> new_object(Thread& thread, Class& type) {
  return as_slot(instantiate(thread, type, CallerHolds::Nothing));
}

Result<Slot> overdue_object(Thread& thread, Class& type) {
  Object* exception = thread.take_exception();
  const Result<Object*> object = allocate(thread, type);
  thread.pending_exception = exception;
  return Slot::of(object.ok() ? object.value() : &allocate_overdue(thread, type));
}

Result<Slot> new_array(Thread& thread, Class& array_class, jint length) {
  return as_slot(allocate_array(thread, array_class, length, CallerHolds::Nothing));
}

Result<Slot> copy(Thread& thread, Object& original) {
  return as_slot(clone(thread, original, CallerHolds::Nothing));
}

Result<Slot> new_multi_array(Thread& thread, Class& array_class, int dimensions) {
  jint lengths[kMaxArgumentSlots];
  for (int i = 0; i < dimensions; i++) lengths[i] = thread.arguments[i].as<jint>();
  return as_slot(allocate_multi_array(thread, array_class, std::span(lengths).first(dimensions)));
}

Result<Slot> remember_store(Thread& /*thread*/, Object& holder, const char* place) {
  remember_stores(holder, place, place + 1);
  return Slot{};
}

Result<Slot> identity_hash(Thread& /*thread*/, Object& object) { return Slot::of(object.identity_hash()); }

Result<Slot> is_instance(Thread& /*thread*/, Object* object, const Class& type) {
  return Slot::of(object != nullptr && object->type().is_subtype_of(type));
}

Result<Slot> check_cast(Thread& thread, Object* object, const Class& type) {
  if (object == nullptr || object->type().is_subtype_of(type)) return Slot{};
  return throw_class_cast(thread, object->type(), type);
}

Result<Slot> check_array_store(Thread& thread, Array& array, Object& element) {
  if (element.type().is_subtype_of(*array.type().component)) return Slot{};
  return throw_array_store(thread, element.type());
}

Result<Slot> constant(Thread& thread, Method& method, int bci) {
  return resolve_constant(thread, *method.holder, decode(method.code, bci).operand);
}

Result<Slot> named_class(Thread& thread, Method& method, int bci) {
  const Bytecode bytecode = decode(method.code, bci);
  Class* type = TRY(resolve_class(thread, *method.holder, bytecode.operand));
  return bytecode.op == Op::anewarray ? as_slot(array_class_of(thread, *type)) : Slot::of(type);
}

Result<Slot> field_offset(Thread& thread, Method& method, int bci) {
  return Slot::of(TRY(resolve_field(thread, method, decode(method.code, bci)))->offset);
}

Result<Slot> static_holder(Thread& thread, Method& method, int bci) {
  Class& holder = *TRY(resolve_field(thread, method, decode(method.code, bci)))->holder;
  TRY(ensure_initialized(thread, holder));
  return Slot::of(holder.mirror);
}

Result<Slot> callee(Thread& thread, Method& method, int bci, Object* receiver) {
  const Bytecode call = decode(method.code, bci);
  const CallTarget target = TRY(resolve_call(thread, method, call));
  if (call.op == Op::invokestatic) {
    TRY(ensure_initialized(thread, *target.method->holder));
  } else if (call.op != Op::invokedynamic && receiver == nullptr) {
    return throw_null_pointer(thread);
  }
  if (target.appendix != nullptr)
    thread.arguments[target.method->argument_slots - 1] = Slot::of(target.appendix);
  if (target.dispatch == Dispatch::Direct && target.required_interface == nullptr)
    return Slot::of(target.method);

  Method* selected = TRY(select_method(thread, target, receiver->type()));
  MethodProfile::of(method).cache_at(bci).record(receiver->type(), selected);
  return Slot::of(selected);
}

Result<Slot> member_target(Thread& thread, Object& member_name, Object* receiver) {
  if (receiver == nullptr) return throw_null_pointer(thread);
  return as_slot(select_method(thread, virtual_call_to(target_of_member(member_name)), receiver->type()));
}

Result<Slot> long_bytes_equal(Thread& thread, Array& first, Array& second) {
  const OutsideJava outside(thread, CallerHolds::Nothing);
  return Slot::of(std::memcmp(first.data<char>(), second.data<char>(), first.length) == 0);
}

template <typename From, typename To>
Result<Slot> truncate(Thread& /*thread*/, Slot value) {
  return Slot::of(java::truncate<To>(value.as<From>()));
}
template Result<Slot> truncate<jfloat, jint>(Thread&, Slot);
template Result<Slot> truncate<jfloat, jlong>(Thread&, Slot);
template Result<Slot> truncate<jdouble, jint>(Thread&, Slot);
template Result<Slot> truncate<jdouble, jlong>(Thread&, Slot);

template <typename T>
Result<Slot> remainder(Thread& /*thread*/, Slot dividend, Slot divisor) {
  return Slot::of(java::rem(dividend.as<T>(), divisor.as<T>()));
}
template Result<Slot> remainder<jfloat>(Thread&, Slot, Slot);
template Result<Slot> remainder<jdouble>(Thread&, Slot, Slot);

}  // namespace tamp::jit::runtime
