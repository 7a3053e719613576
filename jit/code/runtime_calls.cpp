#include "jit/code/runtime_calls.h"

#include <cstring>

#include "jit/code/code_cache.h"
#include "jit/code/deoptimization.h"
#include "jit/code/installation.h"
#include "jit/diagnostics/log.h"
#include "jit/plan/jit_record.h"
#include "jit/tiering.h"
#include "runtime/base/arithmetic.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/meta/profile.h"
#include "runtime/object/write_barrier.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/safepoints.h"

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

CompiledCode& calling_code(const Thread& thread) { return *code_at(thread.compiled_exit->place_in_caller()); }

const Position& calling_position(const Thread& thread) {
  return *calling_code(thread).site_at(thread.compiled_exit->place_in_caller())->position;
}

void discard_calling_code(const Thread& thread, const char* event) {
  CompiledCode& code = calling_code(thread);
  const std::lock_guard guard(compiler_lock);
  if (code.is_discarded) return;
  discard(code);
  log_discard(code, calling_position(thread), event);
}

// Gives null if the heap is full. Code that goes on allocating beyond the limit would never see an
// OutOfMemoryError, so it must leave at its next poll, and make way for code that allocates where the program
// does.
template <typename Allocate>
Object* allocate_unless_full(Thread& thread, Allocate allocate) {
  Object* exception = thread.take_exception();
  const auto object = allocate();
  thread.pending_exception = exception;
  if (object.ok()) return object.value();
  JitRecord::of(*calling_code(thread).method).keeps_allocations = true;
  discard_calling_code(thread, "the heap was full");
  request_poll(thread);
  return nullptr;
}

void deoptimize_now_and_then(const Thread& thread) {
  constexpr unsigned kPollsBetween = 23;
  static std::atomic<unsigned> polls = 0;
  if (++polls % kPollsBetween != 0) return;
  for (StackWalk walk(thread); !walk.done(); walk.next()) {
    if (walk->callee != nullptr) (void)deoptimize_caller(*walk->callee);
  }
}

}  // namespace

// A dispatch block that heads a loop polls with its exception pending, and goes on with whichever is then.
// Optimised code that has been discarded leaves here, should it still be running.
Result<Slot> poll(Thread& thread) {
  if (const CompiledCode& code = calling_code(thread);
      code.is_outdated || (code.is_discarded && code.tier == Tier::Optimizer))
    (void)deoptimize_caller(*thread.compiled_exit);
  if (options.jit.stress.polls && options.jit.stress.guards) deoptimize_now_and_then(thread);
  if (thread.pending_exception == nullptr) return as_slot(thread.poll(CallerHolds::Nothing));
  serve_requests(thread, CallerHolds::Nothing);
  return Slot{};
}

Result<Slot> lock(Thread& thread, Object& object) {
  monitor_enter(thread, object, CallerHolds::Nothing);
  return Slot{};
}

Result<Slot> unlock_if_held(Thread& thread, Object& object) {
  return Slot::of(holds_lock(thread, object) && monitor_exit(thread, object).ok());
}

Result<Slot> wake_sleeper(Thread& /*thread*/, Object& unlocked) {
  wake_lock_sleeper(unlocked);
  return Slot{};
}

Result<Slot> initialize(Thread& thread, Class& type) { return as_slot(ensure_initialized(thread, type)); }

Result<Slot> countdown_ended(Thread& thread, Countdown& countdown) {
  return Slot::of(promote(thread, *calling_code(thread).method, countdown));
}

// A fault costs microseconds, so code in which one happened is replaced by code that tests for null.
Result<Slot> null_pointer(Thread& thread) {
  const Position& position = calling_position(thread);
  MethodProfile& profile = MethodProfile::of(*position.method);
  if (!profile.has(position.bci, Note::Threw)) {
    profile.note(position.bci, Note::Threw);
    discard_calling_code(thread, "a null turned up");
  }
  return throw_null_pointer(thread);
}

Result<Slot> division_by_zero(Thread& thread) { return throw_division_by_zero(thread); }

Result<Slot> index_out_of_bounds(Thread& thread, Array& array, jint index) {
  return throw_index_out_of_bounds(thread, index, array.length);
}

Result<Slot> unfit_element(Thread& thread, Object& element) {
  return throw_array_store(thread, element.type());
}

Result<Slot> lock_not_held(Thread& thread, Object& object) { return as_slot(monitor_exit(thread, object)); }

Result<Slot> handler_bci(Thread& thread, Method& method, int bci) {
  return Slot::of(find_handler(thread, method, bci));
}

Result<Slot> new_object(Thread& thread, Class& type) {
  return as_slot(instantiate(thread, type, CallerHolds::Nothing));
}

Result<Slot> overdue_object(Thread& thread, Class& type) {
  Object* object = allocate_unless_full(thread, [&] { return allocate(thread, type); });
  return Slot::of(object != nullptr ? object : &allocate_overdue(thread, type));
}

Result<Slot> overdue_array(Thread& thread, Class& array_class, jint length) {
  Object* array = allocate_unless_full(thread, [&] { return allocate_array(thread, array_class, length); });
  return Slot::of(array != nullptr ? array : &allocate_overdue_array(thread, array_class, length));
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

Result<Slot> constant(Thread& thread, Method& method, int bci) {
  return resolve_constant(thread, method.version(), decode(method.code, bci).operand);
}

Result<Slot> named_class(Thread& thread, Method& method, int bci) {
  const Bytecode bytecode = decode(method.code, bci);
  Class* type = TRY(resolve_class(thread, method.version(), bytecode.operand));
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

Result<Slot> record_receiver(Thread& /*thread*/, InlineCache& cache, Object& receiver) {
  cache.record(receiver.type(), nullptr);
  return Slot{};
}

Result<Slot> member_target(Thread& thread, Object& member_name, Object* receiver) {
  if (receiver == nullptr) return throw_null_pointer(thread);
  return selected(thread, target_of_member(member_name), *receiver);
}

Result<Slot> selected(Thread& thread, Method& method, Object& receiver) {
  return as_slot(select_method(thread, virtual_call_to(method), receiver.type()));
}

Result<Slot> long_bytes_equal(Thread& thread, Array& first, Array& second) {
  const auto compare = [&] {
    return Slot::of(std::memcmp(first.data<char>(), second.data<char>(), first.length) == 0);
  };
  if (first.length <= jint{tuning::kBytesBetweenPolls}) return compare();
  const OutsideJava outside(thread, CallerHolds::Nothing);
  return compare();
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
