// JNI's array functions. Get<Type>ArrayElements copies, as on HotSpot, so that JNI_ABORT undoes changes; the
// critical functions hand out the array itself.
#include <fmt/core.h>

#include <cstdlib>

#include "runtime/base/tuning.h"
#include "runtime/jni/function_table.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/copying.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/linking/initialization.h"

namespace tamp {
namespace {

Array& array_of(jarray array) { return object_of(array)->as_array(); }

size_t bytes_in(Array& array) { return size_t{1} * array.length << array.type().element_shift; }

jsize get_length(JNIEnv* /*env*/, jarray array) { return array_of(array).length; }

// To or from an array, which the caller's frame keeps during a long copy.
void copy_memory(JNIEnv* env, void* to, const void* from, size_t bytes) {
  const auto copy = [&] { move_atomically(static_cast<char*>(to), static_cast<const char*>(from), bytes); };
  if (bytes <= tuning::kBytesBetweenPolls || !thread_of(env).is_in_java()) return copy();
  const OutsideJava outside(thread_of(env));
  copy();
}

jobjectArray new_object_array(JNIEnv* env, jsize length, jclass element_class, jobject initial) {
  return static_cast<jobjectArray>(enter_vm(env, [&](Thread& thread) -> Result<Array*> {
    Class* innermost = &class_of(element_class);
    while (innermost->component) innermost = innermost->component;
    TRY(ensure_initialized(thread, *innermost));  // as on HotSpot
    Array* array = TRY(allocate_array(thread, *TRY(array_class_of(thread, class_of(element_class))), length));
    if (Object* value = object_of(initial))
      for (const HeapRef<> each : references_in(*array)) each = value;
    return array;
  }));
}

bool check_index(JNIEnv* env, Array& array, jsize index) {
  if (index >= 0 && index < array.length) return true;
  enter_vm(env, [&](Thread& thread) -> Result<void> {
    return throw_index_out_of_bounds(thread, index, array.length);
  });
  return false;
}

jobject get_object_element(JNIEnv* env, jobjectArray reference, jsize index) {
  Array& array = array_of(reference);
  return check_index(env, array, index) ? local(env, element(array, index)) : nullptr;
}

std::string describe_mismatch(const Class& value, const Class& array, jsize index) {
  std::string text = fmt::format("type mismatch: can not store {} to {}[{}]", value.java_name(),
                                 array.innermost_element().java_name(), index);
  for (const Class* inner = array.component; inner->is_array(); inner = inner->component) text += "[]";
  return text;
}

void set_object_element(JNIEnv* env, jobjectArray reference, jsize index, jobject stored) {
  Array& array = array_of(reference);
  Object* value = object_of(stored);
  if (!check_index(env, array, index)) return;
  if (value && !value->type().is_subtype_of(*array.type().component))
    return throw_from_native(env, JavaError::ArrayStore,
                             describe_mismatch(value->type(), array.type(), index));
  element(array, index) = value;
}

jobject new_primitive_array(JNIEnv* env, Type type, jsize length) {
  return enter_vm(
      env, [&](Thread& thread) { return allocate_array(thread, primitive_array_class(type), length); });
}

void* copy_elements(JNIEnv* env, Array& array, jboolean* is_copy) {
  void* copy = std::malloc(bytes_in(array) + 1);  // an empty array must not give null
  if (!copy) {
    throw_from_native(env, JavaError::OutOfMemory, "no memory for a copy of the array");
    return nullptr;
  }
  if (is_copy) *is_copy = JNI_TRUE;
  copy_memory(env, copy, array.data<char>(), bytes_in(array));
  return copy;
}

void release_elements(JNIEnv* env, Array& array, void* copy, jint mode) {
  if (mode != JNI_ABORT) copy_memory(env, array.data<char>(), copy, bytes_in(array));
  if (mode != JNI_COMMIT) std::free(copy);
}

// Whether there is anything to copy.
bool check_region(JNIEnv* env, Array& array, jsize start, jsize count) {
  if (count >= 0 && start >= 0 && start <= array.length - count) return count > 0;
  enter_vm(env, [&](Thread& thread) -> Result<void> {
    return throw_region_out_of_bounds(thread, start, count, array.length);
  });
  return false;
}

template <Type type, typename Element, typename Reference>
struct PrimitiveArrays {
  static Reference create(JNIEnv* env, jsize length) {
    return static_cast<Reference>(new_primitive_array(env, type, length));
  }
  static Element* get_elements(JNIEnv* env, Reference array, jboolean* is_copy) {
    return static_cast<Element*>(copy_elements(env, array_of(array), is_copy));
  }
  static void release(JNIEnv* env, Reference array, Element* copy, jint mode) {
    release_elements(env, array_of(array), copy, mode);
  }
  static void get_region(JNIEnv* env, Reference reference, jsize start, jsize count, Element* to) {
    Array& array = array_of(reference);
    if (check_region(env, array, start, count))
      copy_memory(env, to, array.data<Element>() + start, count * sizeof(Element));
  }
  static void set_region(JNIEnv* env, Reference reference, jsize start, jsize count, const Element* from) {
    Array& array = array_of(reference);
    if (check_region(env, array, start, count))
      copy_memory(env, array.data<Element>() + start, from, count * sizeof(Element));
  }
};

// A weak reference would not keep the array, so it gets a local one.
void* get_critical(JNIEnv* env, jarray array, jboolean* is_copy) {
  if (is_copy) *is_copy = JNI_FALSE;
  if (jni_reference_kind(array) == JniReferenceKind::Weak) local(env, object_of(array));
  return array_of(array).data<char>();
}

}  // namespace

void add_array_functions(JNINativeInterface_& table) {
  table.GetArrayLength = on_primitives<get_length>;
  table.NewObjectArray = new_object_array;
  table.GetObjectArrayElement = inside_java<get_object_element>;
  table.SetObjectArrayElement = inside_java<set_object_element>;
  table.GetPrimitiveArrayCritical = on_primitives<get_critical>;
  table.ReleasePrimitiveArrayCritical = [](JNIEnv*, jarray, void*, jint) {};

#define X(Name, Element)                                                 \
  {                                                                      \
    using Arrays = PrimitiveArrays<Type::Name, Element, Element##Array>; \
    table.New##Name##Array = Arrays::create;                             \
    table.Get##Name##ArrayElements = inside_java<Arrays::get_elements>;  \
    table.Release##Name##ArrayElements = inside_java<Arrays::release>;   \
    table.Get##Name##ArrayRegion = on_primitives<Arrays::get_region>;    \
    table.Set##Name##ArrayRegion = on_primitives<Arrays::set_region>;    \
  }
  TAMP_JNI_PRIMITIVES(X)
#undef X
}

}  // namespace tamp
