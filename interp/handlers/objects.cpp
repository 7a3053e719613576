// Handlers that create objects, test their classes and lock them.
// Those that may allocate or block lose the accumulators.
#include "interp/handlers/machine.h"
#include "interp/linking.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/calls.h"
#include "runtime/vm/threads/monitors.h"

namespace tamp::interp {
namespace {

INLINE Outcome new_slowly(Machine m, WithClass& instruction) {
  const Result<Object*> object = instantiate(m.leave(), *instruction.type, CallerHolds::Nothing);
  m.real = 0;
  return object.ok() ? m.produce(instruction, object.value()) : m.unwind();
}

INLINE Outcome new_plainly(Machine m, WithClass& instruction) {
  Object* object = try_allocate(*m.thread, *instruction.type, instruction.type->instance_size);
  if (!object) [[unlikely]]
    return m.divert<new_slowly>();
  return m.produce(instruction, object);
}

template <TypeTest kTest>
INLINE bool is_instance(const Object& object, const Class& type) {
  if constexpr (kTest == TypeTest::Display)
    return object.type().display[type.display_depth] == type.address();
  if constexpr (kTest == TypeTest::Interface) return object.type().find_interface(type) != nullptr;
  return object.type().is_subtype_of(type);
}

Thrown throw_bad_cast(Thread& thread, const Object* object, const Class* wanted) {
  return throw_class_cast(thread, object->type(), *wanted);
}

template <Op kOp, TypeTest kTest, Source kObject>
INLINE Outcome type_test(Machine m, WithClass& instruction) {
  auto* object = m.read<Object*, kObject>(instruction.input);
  if constexpr (kOp == Op:: instanceof) {
    return m.produce(instruction, jint{object && is_instance<kTest>(*object, *instruction.type)});
  } else {
    if (object && !is_instance<kTest>(*object, *instruction.type)) [[unlikely]]
      return m.fail<throw_bad_cast>(object, instruction.type.get());
    return m.produce(instruction, object);
  }
}

INLINE Outcome record_new_class(Machine m, RecordClass& instruction) {
  instruction.cache->record(m.read<Object*>(instruction.input)->type(), nullptr);
  return m.next(instruction);
}

INLINE Outcome record_class(Machine m, RecordClass& instruction) {
  const auto* object = m.read<Object*>(instruction.input);
  if (object == nullptr)
    instruction.cache->has_seen_null = true;
  else if (!instruction.cache->try_record(object->type())) [[unlikely]]
    return m.divert<record_new_class>();
  return m.next(instruction);
}

template <typename Format>
INLINE Outcome lock(Machine m, Format& instruction, Object& object) {
  if (!try_monitor_enter(*m.thread, object)) monitor_enter(m.leave(), object, CallerHolds::Nothing);
  return m.continue_with({&instruction + 1});
}

template <typename Format>
INLINE Outcome unlock(Machine m, Format& instruction, Object& object) {
  if (!try_monitor_exit(*m.thread, object) && !monitor_exit(m.leave(), object).ok()) return m.unwind();
  return m.continue_with({&instruction + 1});
}

template <Op kOp>
INLINE Outcome monitor(Machine m, Consumer& instruction) {
  auto* object = m.read<Object*>(instruction.input);
  if (!object) [[unlikely]]
    return m.fail<throw_null_pointer>();
  return kOp == Op::monitorenter ? lock(m, instruction, *object) : unlock(m, instruction, *object);
}

INLINE Outcome lock_method(Machine m, Instruction& instruction) {
  m.frame->locked = &lock_of(*m.frame->method, locals_of(*m.frame));
  return lock(m, instruction, *m.frame->locked);
}

INLINE Outcome unlock_method(Machine m, Instruction& instruction) {
  Object* locked = std::exchange(m.frame->locked, nullptr);
  // Null if the method has caught the failure of an earlier return.
  return locked ? unlock(m, instruction, *locked) : m.next(instruction);
}

}  // namespace

Handler new_handler(bool allocates_plainly) {
  return allocates_plainly ? handler<new_plainly> : handler<new_slowly>;
}

Handler type_test_handler(Op op, TypeTest test, Source object) {
  return specialize(
      []<Op kOp, TypeTest kTest, Source kObject> { return handler<type_test<kOp, kTest, kObject>>; },
      OneOf<Op::checkcast, Op:: instanceof>{op}, Between<TypeTest::Display, TypeTest::General>{test},
      Variable{object});
}

Handler monitor_handler(Op op) {
  return op == Op::monitorenter ? handler<monitor<Op::monitorenter>> : handler<monitor<Op::monitorexit>>;
}

Handler unlinked_new_handler() { return handler<unlinked<WithClass, link_new>>; }
Handler unlinked_type_test_handler() { return handler<unlinked<WithClass, link_type_test>>; }
Handler record_class_handler() { return handler<record_class>; }
Handler lock_method_handler() { return handler<lock_method>; }
Handler unlock_method_handler() { return handler<unlock_method>; }

}  // namespace tamp::interp
