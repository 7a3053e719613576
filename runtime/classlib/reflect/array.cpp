// The natives of java.lang.reflect.Array.
#include <fmt/core.h>

#include "runtime/classfile/syntax.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/lang/boxes.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

Result<jint> get_length(Thread& thread, Object& array) {
  if (!array.type().is_array()) return thread.raise(JavaError::IllegalArgument, "Argument is not an array");
  return array.as_array().length;
}

Result<size_t> element_offset(Thread& thread, Object& array, jint index) {
  const jint length = TRY(get_length(thread, array));
  if (index < 0 || index >= length) return thread.raise(JavaError::ArrayIndexOutOfBounds);
  return layout::kArrayElements + (size_t(index) << array.type().element_shift);
}

Result<size_t> primitive_offset(Thread& thread, Object& array, jint index) {
  if (array.type().element_type == Type::Reference) {
    return thread.raise(JavaError::IllegalArgument, "Argument is not an array of primitive type");
  }
  return element_offset(thread, array, index);
}

Result<Object*> get(Thread& thread, Object& array, jint index) {
  const size_t offset = TRY(element_offset(thread, array, index));
  const Type type = array.type().element_type;
  return box(thread, type, Slot::load(type, array, offset));
}

template <typename T, Type Wanted>
Result<T> get_primitive(Thread& thread, Object& array, jint index) {
  const size_t offset = TRY(primitive_offset(thread, array, index));
  const Type type = array.type().element_type;
  return TRY(widen(thread, Slot::load(type, array, offset), type, Wanted)).template as<T>();
}

Result<void> set(Thread& thread, Object& array, jint index, Object* value) {
  const size_t offset = TRY(element_offset(thread, array, index));
  const Class& component = *array.type().component;
  if (component.is_primitive()) {
    TRY(unbox_widening(thread, value, component.type)).store(component.type, array, offset);
  } else if (value && !value->type().is_subtype_of(component)) {
    return thread.raise(JavaError::IllegalArgument, "array element type mismatch");
  } else {
    HeapRef(array, offset) = value;
  }
  return {};
}

template <typename T, Type Given>
Result<void> set_primitive(Thread& thread, Object& array, jint index, T value) {
  const size_t offset = TRY(primitive_offset(thread, array, index));
  const Type type = array.type().element_type;
  TRY(widen(thread, Slot::of(value), Given, type)).store(type, array, offset);
  return {};
}

Result<Class*> array_class_with(Thread& thread, Class& element, std::span<const jint> lengths) {
  for (const jint length : lengths) {
    if (length < 0) return thread.raise(JavaError::NegativeArraySize, fmt::format("{}", length));
  }
  const size_t dimensions = element.name.text().find_first_not_of('[') + lengths.size();
  if (element.type == Type::Void || dimensions > kMaxArrayDimensions) {
    return thread.raise(JavaError::IllegalArgument);
  }
  Class* type = &element;
  for (size_t i = 0; i < lengths.size(); i++) type = TRY(array_class_of(thread, *type));
  return type;
}

Result<Object*> new_array(Thread& thread, Class& component, jint length) {
  Class* type = component.array_class.load(std::memory_order_acquire);
  if (!type) type = TRY(array_class_with(thread, component, {&length, 1}));
  return TRY(allocate_array(thread, *type, length));
}

Result<Object*> new_multi_array(Thread& thread, Class& element, Array& length_array) {
  const std::span<const jint> lengths = length_array.elements<jint>();
  if (lengths.empty()) return thread.raise(JavaError::IllegalArgument);
  return TRY(allocate_multi_array(thread, *TRY(array_class_with(thread, element, lengths)), lengths));
}

constexpr Binding kTable[] = {
    in_class("java/lang/reflect/Array"),
    bind_static<"getLength", "(Ljava/lang/Object;)I", get_length>(),
    bind_static<"get", "(Ljava/lang/Object;I)Ljava/lang/Object;", get>(),
    bind_static<"getBoolean", "(Ljava/lang/Object;I)Z", get_primitive<jboolean, Type::Boolean>>(),
    bind_static<"getByte", "(Ljava/lang/Object;I)B", get_primitive<jbyte, Type::Byte>>(),
    bind_static<"getChar", "(Ljava/lang/Object;I)C", get_primitive<jchar, Type::Char>>(),
    bind_static<"getShort", "(Ljava/lang/Object;I)S", get_primitive<jshort, Type::Short>>(),
    bind_static<"getInt", "(Ljava/lang/Object;I)I", get_primitive<jint, Type::Int>>(),
    bind_static<"getLong", "(Ljava/lang/Object;I)J", get_primitive<jlong, Type::Long>>(),
    bind_static<"getFloat", "(Ljava/lang/Object;I)F", get_primitive<jfloat, Type::Float>>(),
    bind_static<"getDouble", "(Ljava/lang/Object;I)D", get_primitive<jdouble, Type::Double>>(),
    bind_static<"set", "(Ljava/lang/Object;ILjava/lang/Object;)V", set>(),
    bind_static<"setBoolean", "(Ljava/lang/Object;IZ)V", set_primitive<jboolean, Type::Boolean>>(),
    bind_static<"setByte", "(Ljava/lang/Object;IB)V", set_primitive<jbyte, Type::Byte>>(),
    bind_static<"setChar", "(Ljava/lang/Object;IC)V", set_primitive<jchar, Type::Char>>(),
    bind_static<"setShort", "(Ljava/lang/Object;IS)V", set_primitive<jshort, Type::Short>>(),
    bind_static<"setInt", "(Ljava/lang/Object;II)V", set_primitive<jint, Type::Int>>(),
    bind_static<"setLong", "(Ljava/lang/Object;IJ)V", set_primitive<jlong, Type::Long>>(),
    bind_static<"setFloat", "(Ljava/lang/Object;IF)V", set_primitive<jfloat, Type::Float>>(),
    bind_static<"setDouble", "(Ljava/lang/Object;ID)V", set_primitive<jdouble, Type::Double>>(),
    bind_static<"newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array>(),
    bind_static<"multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", new_multi_array>(),
};

}  // namespace

extern constexpr Bindings kArrayBindings = kTable;

}  // namespace tamp
