// Handlers that create arrays and reach into them.
#include <vector>

#include "interp/handlers/machine.h"
#include "interp/linking.h"
#include "runtime/vm/execution/allocation.h"

namespace tamp::interp {
namespace {

INLINE bool can_access(const Array* array, jint index) {
  return array != nullptr && static_cast<uint32_t>(index) < static_cast<uint32_t>(array->length);
}

Thrown throw_bad_access(Thread& thread, const Array* array, jint index) {
  return array ? throw_index_out_of_bounds(thread, index, array->length) : throw_null_pointer(thread);
}

Thrown throw_bad_element(Thread& thread, const Object* value) {
  return throw_array_store(thread, value->type());
}

template <Source kArray>
INLINE Outcome array_length(Machine m, Unary& instruction) {
  const auto* array = m.read<Array*, kArray>(instruction.input);
  if (!array) [[unlikely]]
    return m.fail<throw_null_pointer>();
  return m.produce(instruction, array->length);
}

template <Type kType>
INLINE size_t element_offset(jint index) {
  if constexpr (kType == Type::Reference) return reference_element_offset(static_cast<uint32_t>(index));
  return layout::kArrayElements + static_cast<uint32_t>(index) * sizeof(Stored<kType>);
}

template <Type kType, Source kArray, Source kIndex>
INLINE Outcome array_load(Machine m, Binary& instruction) {
  auto* array = m.read<Array*, kArray>(instruction.lhs);
  const jint index = m.read<jint, kIndex>(instruction.rhs);
  if (!can_access(array, index)) [[unlikely]]
    return m.fail<throw_bad_access>(array, index);
  return m.produce(instruction, load_from<kType>(*array, element_offset<kType>(index)));
}

// With the full type check and the write barrier, for a value that is not null. The bounds are checked.
template <Source kIndex>
INLINE Outcome store_any_reference(Machine m, ArrayStore& instruction) {
  auto* array = m.read<Array*>(instruction.array);
  auto* value = m.read<Object*>(instruction.value);
  if (!value->type().is_subtype_of(*array->type().component)) return m.fail<throw_bad_element>(value);
  element(*array, m.read<jint, kIndex>(instruction.index)) = value;
  return m.next(instruction);
}

INLINE bool surely_fits(const Object* value, const Array* array) {
  const Class& wanted = *array->type().component;
  return wanted.display_depth != Class::kNotInDisplay &&
         value->type().display[wanted.display_depth] == wanted.address();
}

INLINE bool is_remembered(Array& array, size_t offset) {
  return !array.has_flag(lock_word::kWatched) ||
         (array.has_flag(lock_word::kHasCards) && heap::Card::of(array, &array.at<char>(offset)).is_dirty());
}

template <Type kType, Source kIndex, Source kValue>
INLINE Outcome array_store(Machine m, ArrayStore& instruction) {
  auto* array = m.read<Array*>(instruction.array);
  const jint index = m.read<jint, kIndex>(instruction.index);
  auto value = m.read<Stacked<kType>, kValue>(instruction.value);
  if (!can_access(array, index)) [[unlikely]]
    return m.fail<throw_bad_access>(array, index);
  if constexpr (kType == Type::Reference) {
    if (value && (!surely_fits(value, array) || !is_remembered(*array, element_offset<kType>(index))))
        [[unlikely]]
      return m.divert<store_any_reference<kIndex>>();
  } else if constexpr (kType == Type::Byte) {
    if (array->type().element_type == Type::Boolean) value = java::narrow(value, Type::Boolean);
  }
  store_in<kType>(*reinterpret_cast<Object*>(array), element_offset<kType>(index), value);
  return m.next(instruction);
}

// It loses `real`, like all that allocate.
INLINE Outcome produce_array(Machine m, WithClass& instruction, Result<Array*> array) {
  if (!array.ok()) return m.continue_with(unwind_from_check(*m.thread));
  m.real = 0;
  return m.produce(instruction, array.value());
}

INLINE Outcome new_array_slowly(Machine m, WithClass& instruction) {
  return produce_array(
      m, instruction,
      allocate_array(m.leave(), *instruction.type, m.read<jint>(instruction.input), CallerHolds::Nothing));
}

INLINE Outcome new_array(Machine m, WithClass& instruction) {
  const auto length = m.read<uint32_t>(instruction.input);  // a negative one gives a size that no array has
  const size_t bytes = layout::array_bytes(instruction.type->element_shift, length);
  Object* cell =
      bytes <= tuning::kMaxSmallObjectBytes ? try_allocate(*m.thread, *instruction.type, bytes) : nullptr;
  if (!cell) [[unlikely]]
    return m.divert<new_array_slowly>();
  cell->as_array().length = static_cast<jint>(length);
  return m.produce(instruction, cell);
}

[[gnu::noinline]] Result<Array*> allocate_dimensions(Thread& thread, const Slot* first_length) {
  const Bytecode bytecode = current_bytecode(thread);
  Class& type = *TRY(resolve_class(thread, thread.top_frame->method->version(), bytecode.operand));
  std::vector<jint> lengths(bytecode.second);
  for (jint& length : lengths) length = (first_length++)->as<jint>();
  return allocate_multi_array(thread, type, lengths);
}

INLINE Outcome multi_array(Machine m, WithClass& instruction) {
  return produce_array(m, instruction, allocate_dimensions(m.leave(), &m.slot(instruction.input)));
}

using ElementType =
    OneOf<Type::Reference, Type::Int, Type::Byte, Type::Char, Type::Long, Type::Double, Type::Short>;

}  // namespace

Handler array_length_handler(Source array) {
  return specialize([]<Source kArray> { return handler<array_length<kArray>>; }, Variable{array});
}

Handler array_load_handler(Type type, Source array, Source index) {
  return specialize(
      []<Type kType, Source kArray, Source kIndex> { return handler<array_load<kType, kArray, kIndex>>; },
      ElementType{as_moved(type)}, Variable{array}, AnySource{index});
}

Handler array_store_handler(Type type, Source index, Source value) {
  return specialize(
      []<Type kType, Source kIndex, Source kValue> { return handler<array_store<kType, kIndex, kValue>>; },
      ElementType{as_moved(type)}, AnySource{index}, AnySource{value});
}

Handler new_array_handler() { return handler<new_array>; }
Handler unlinked_new_array_handler() { return handler<unlinked<WithClass, link_new_array>>; }
Handler multi_array_handler() { return handler<multi_array>; }

}  // namespace tamp::interp
