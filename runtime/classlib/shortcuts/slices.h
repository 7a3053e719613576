// Checked views of parts of arrays. A shortcut declines when one fails, and the Java code then throws. A view
// that is too long for the time between two safepoints fails as well: see runtime/vm/execution/shortcuts.h.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

#include "runtime/classlib/shortcuts/lanes.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/object/object.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/shortcuts.h"

namespace tamp {

// An array of `Element` seen as `T`s: the UTF-16 characters of a string lie in a byte[].
template <typename T, typename Element = T>
struct View {
  using Value = T;

  static std::span<T> all(Array& array) {
    return {array.data<T>(), array.length * sizeof(Element) / sizeof(T)};
  }

  static bool contains(Array& array, jlong offset, jlong count) {
    return offset >= 0 && count >= 0 && offset + count <= std::ssize(all(array));
  }

  static std::optional<std::span<T>> slice(Array& array, jlong offset, jlong count) {
    if (!contains(array, offset, count) || is_too_long_for_java(count * sizeof(T))) return std::nullopt;
    return all(array).subspan(offset, count);
  }

  static std::optional<std::span<T>> between(Array& array, jlong begin, jlong end) {
    return slice(array, begin, end - begin);
  }
};

// Null if the shortcut must decline. Most come from the thread's buffer, which takes no safepoint.
inline Array* new_array_or_decline(Class& type, jint length) {
  const size_t bytes = layout::array_bytes(type.element_shift, length);
  if (Object* quick =
          bytes <= tuning::kMaxSmallObjectBytes ? try_allocate(Thread::current(), type, bytes) : nullptr) {
    quick->as_array().length = length;
    return &quick->as_array();
  }
  Thread* thread = ask_for_safepoints();
  if (thread == nullptr) return nullptr;
  return allocate_or_decline(*thread, [&] { return allocate_array(*thread, type, length); })
      .value_or(nullptr);
}

// The same for a plain object of an initialised class.
inline Object* new_object_or_decline(Class& type) {
  if (Object* quick = try_allocate(Thread::current(), type, type.instance_size)) return quick;
  Thread* thread = ask_for_safepoints();
  if (thread == nullptr) return nullptr;
  return allocate_or_decline(*thread, [&] { return allocate(*thread, type); }).value_or(nullptr);
}

// As `common_prefix`, unless it takes too long. Most long blocks differ early.
[[gnu::always_inline]] inline std::optional<size_t> checked_common_prefix(const void* first,
                                                                          const void* second, size_t bytes) {
  const size_t same = common_prefix(first, second, std::min(bytes, tuning::kBytesBetweenPolls));
  if (same < tuning::kBytesBetweenPolls) [[likely]]
    return same;
  if (is_too_long_for_java(bytes)) return std::nullopt;
  return common_prefix(first, second, bytes);
}

template <typename T>
[[gnu::always_inline]] inline std::optional<bool> arrays_equal(Array& first, Array& second) {
  if (first.length != second.length) return false;
  if (is_too_long_for_java(first.length * sizeof(T))) return std::nullopt;
  return std::memcmp(first.data<T>(), second.data<T>(), first.length * sizeof(T)) == 0;
}

}  // namespace tamp
