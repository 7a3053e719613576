// Handlers for instance and static fields. On x86 only a volatile store needs a fence.
#include "interp/handlers/machine.h"
#include "interp/linking.h"
#include "runtime/meta/field.h"

namespace tamp::interp {
namespace {

template <Type kType, Source kObject>
INLINE Outcome get_field(Machine m, GetField& instruction) {
  auto* object = m.read<Object*, kObject>(instruction.object);
  if (!object) [[unlikely]]
    return m.fail<throw_null_pointer>();
  return m.produce(instruction, load_from<kType>(*object, instruction.offset));
}

template <bool kIsVolatile, Source kValue, typename Format>
INLINE Outcome put_with_barrier(Machine m, Format& instruction) {
  Object* holder = nullptr;
  if constexpr (std::is_same_v<Format, PutStatic>)
    holder = instruction.mirror;
  else
    holder = m.read<Object*>(instruction.object);
  HeapRef(*holder, instruction.offset)
      .store(m.read<Object*, kValue>(instruction.value),
             kIsVolatile ? std::memory_order_seq_cst : std::memory_order_release);
  return m.next(instruction);
}

template <Type kType, bool kIsVolatile, Source kObject, Source kValue>
INLINE Outcome put_field(Machine m, PutField& instruction) {
  auto* object = m.read<Object*, kObject>(instruction.object);
  if (!object) [[unlikely]]
    return m.fail<throw_null_pointer>();
  if (needs_write_barrier<kType>(*object)) [[unlikely]]
    return m.divert<put_with_barrier<kIsVolatile, kValue, PutField>>();
  store_in<kType, kIsVolatile>(*object, instruction.offset,
                               m.read<Stacked<kType>, kValue>(instruction.value));
  return m.next(instruction);
}

template <Type kType>
INLINE Outcome get_static(Machine m, GetStatic& instruction) {
  return m.produce(instruction, load_from<kType>(*instruction.mirror, instruction.offset));
}

template <Type kType, bool kIsVolatile, Source kValue>
INLINE Outcome put_static(Machine m, PutStatic& instruction) {
  if (needs_write_barrier<kType>(*instruction.mirror)) [[unlikely]]
    return m.divert<put_with_barrier<kIsVolatile, kValue, PutStatic>>();
  store_in<kType, kIsVolatile>(*instruction.mirror, instruction.offset,
                               m.read<Stacked<kType>, kValue>(instruction.value));
  return m.next(instruction);
}

}  // namespace

Handler unlinked_field_handler(Op op) {
  if (op == Op::getfield) return handler<unlinked<GetField, link_get_field>>;
  if (op == Op::putfield) return handler<unlinked<PutField, link_put_field>>;
  if (op == Op::getstatic) return handler<unlinked<GetStatic, link_get_static>>;
  return handler<unlinked<PutStatic, link_put_static>>;
}

Handler get_field_handler(Type type, Source object) {
  return specialize([]<Type kType, Source kObject> { return handler<get_field<kType, kObject>>; },
                    MovedType{as_moved(type)}, Variable{object});
}

Handler put_field_handler(const Field& field, Source object, Source value) {
  return specialize(
      []<Type kType, bool kIsVolatile, Source kObject, Source kValue> {
        return handler<put_field<kType, kIsVolatile, kIsVolatile ? Source::Slot : kObject, kValue>>;
      },
      MovedType{as_moved(field.type)}, Flag{field.flags.is_volatile()}, Variable{object}, AnySource{value});
}

Handler get_static_handler(Type type) {
  return specialize([]<Type kType> { return handler<get_static<kType>>; }, MovedType{as_moved(type)});
}

Handler put_static_handler(const Field& field, Source value) {
  return specialize(
      []<Type kType, bool kIsVolatile, Source kValue> {
        return handler<put_static<kType, kIsVolatile, kValue>>;
      },
      MovedType{as_moved(field.type)}, Flag{field.flags.is_volatile()}, AnySource{value});
}

}  // namespace tamp::interp
