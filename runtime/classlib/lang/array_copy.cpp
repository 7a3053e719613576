// System.arraycopy: a Shortcut for short copies that cannot fail, and a native that checks and explains the
// rest.
#include <fmt/core.h>

#include "runtime/base/tuning.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/copying.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

bool holds_range(const Array& array, jint start, jint length) {
  return (start | length) >= 0 && jlong{start} + length <= array.length;
}

// The types are known to suit each other.
[[gnu::always_inline]] inline bool copy_if_short(Array& source, jint source_start, Array& target,
                                                 jint target_start, jint length) {
  if (!holds_range(source, source_start, length) || !holds_range(target, target_start, length)) return false;
  if (size_t(length) << target.type().element_shift > tuning::kBytesBetweenPolls) return false;
  copy_elements_at_once(source, source_start, target, target_start, length);
  return true;
}

// Apart, so that a copy of a few characters saves no registers for a type test and a write barrier.
[[gnu::noinline]] bool copy_references_if_short(Object& source, jint source_start, Object& target,
                                                jint target_start, jint length) {
  const Class& target_type = target.type();
  if (target_type.shape != Shape::ReferenceArray || source.type().shape != Shape::ReferenceArray)
    return false;
  Array &from = source.as_array(), &to = target.as_array();
  if (&source.type() == &target_type || source.type().is_subtype_of(target_type))
    return copy_if_short(from, source_start, to, target_start, length);
  if (!holds_range(from, source_start, length) || !holds_range(to, target_start, length)) return false;
  if (length * sizeof(Object*) > tuning::kBytesBetweenPolls) return false;
  // At an element that does not fit, the native method copies the same ones again, and throws.
  for (jint i = 0; i < length; i++) {
    Object* moved = element(from, source_start + i);
    if (moved && !moved->type().is_subtype_of(*target_type.component)) return false;
    element(to, target_start + i) = moved;
  }
  return true;
}

[[gnu::always_inline]] inline std::optional<Done> copy_unchecked(Object& source, jint source_start,
                                                                 Object& target, jint target_start,
                                                                 jint length) {
  const bool is_done =
      target.type().shape == Shape::PrimitiveArray && &source.type() == &target.type()
          ? copy_if_short(source.as_array(), source_start, target.as_array(), target_start, length)
          : copy_references_if_short(source, source_start, target, target_start, length);
  return is_done ? std::optional(Done{}) : std::nullopt;
}

std::string_view element_name(const Object& array) {
  const Class& component = *array.type().component;
  return component.is_primitive() ? component.name.text() : "object array";
}

Thrown throw_type_mismatch(Thread& thread, std::string_view source, std::string_view target) {
  return thread.raise(JavaError::ArrayStore,
                      fmt::format("arraycopy: type mismatch: can not copy {}[] into {}[]", source, target));
}

Thrown throw_not_an_array(Thread& thread, std::string_view role, const Object& object) {
  return thread.raise(JavaError::ArrayStore,
                      fmt::format("arraycopy: {} type {} is not an array", role, object.type().java_name()));
}

Thrown throw_bad_index(Thread& thread, std::string_view role, jlong index, const Array& array) {
  return thread.raise(JavaError::ArrayIndexOutOfBounds,
                      fmt::format("arraycopy: {} index {} out of bounds for {}[{}]", role, index,
                                  element_name(array), array.length));
}

Thrown throw_bad_element(Thread& thread, const Class& source, const Class& target) {
  if (!target.is_subtype_of(source))
    return throw_type_mismatch(thread, source.java_name(), target.java_name());
  return thread.raise(
      JavaError::ArrayStore,
      fmt::format("arraycopy: element type mismatch: can not cast one of the elements of {}[] to "
                  "the type of the destination array, {}",
                  source.java_name(), target.java_name()));
}

Result<void> check_ranges(Thread& thread, const Array& source, jlong source_start, const Array& target,
                          jlong target_start, jint length) {
  if (source_start < 0) return throw_bad_index(thread, "source", source_start, source);
  if (target_start < 0) return throw_bad_index(thread, "destination", target_start, target);
  if (length < 0) {
    return thread.raise(JavaError::ArrayIndexOutOfBounds,
                        fmt::format("arraycopy: length {} is negative", length));
  }
  const jlong source_end = source_start + length, target_end = target_start + length;
  if (source_end > source.length) return throw_bad_index(thread, "last source", source_end, source);
  if (target_end > target.length) return throw_bad_index(thread, "last destination", target_end, target);
  return {};
}

Result<void> copy(Thread& thread, Object& source, jint source_start, Object& target, jint target_start,
                  jint length) {
  if (!source.type().is_array()) return throw_not_an_array(thread, "source", source);
  if (!target.type().is_array()) return throw_not_an_array(thread, "destination", target);
  if (source.type().element_type != target.type().element_type) {
    return throw_type_mismatch(thread, element_name(source), element_name(target));
  }
  TRY(check_ranges(thread, source.as_array(), source_start, target.as_array(), target_start, length));
  if (source.type().is_subtype_of(target.type())) {
    copy_elements(thread, source.as_array(), source_start, target.as_array(), target_start, length);
    return {};
  }

  // What is left are two arrays of references, of different classes, so they do not overlap.
  const Class& allowed = *target.type().component;
  for (jint i = 0; i < length; i++) {
    Object* moved = element(source.as_array(), source_start + i);
    if (moved && !moved->type().is_subtype_of(allowed)) {
      return throw_bad_element(thread, *source.type().component, allowed);
    }
    element(target.as_array(), target_start + i) = moved;
    stop_if_asked(thread, CallerHolds::Objects);
  }
  return {};
}

constexpr Binding kTable[] = {
    in_class(known::kSystem.name),
    bind_static<"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", copy_unchecked>(),
    bind_static<"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", copy>(),
};

}  // namespace

extern constexpr Bindings kArrayCopyBindings = kTable;

}  // namespace tamp
