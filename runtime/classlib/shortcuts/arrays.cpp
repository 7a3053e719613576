// Shortcuts that fill, compare and hash arrays.
#include <algorithm>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/slices.h"
#include "runtime/object/heap_ref.h"

namespace tamp {
namespace {

template <typename T>
std::optional<Done> fill_range(Array& array, jint begin, jint end, T value) {
  constexpr size_t kChunk = 64 / sizeof(T);  // a loop of fixed length gets vector instructions
  const auto range = View<T>::between(array, begin, end);
  if (!range) return std::nullopt;
  std::span<T> rest = *range;
  for (; rest.size() >= kChunk; rest = rest.subspan(kChunk)) std::fill_n(rest.data(), kChunk, value);
  std::fill(rest.begin(), rest.end(), value);
  return Done();
}

// References are not written outside Java, so a long fill is left to the Java code.
template <>
std::optional<Done> fill_range(Array& array, jint begin, jint end, Object* value) {
  if (begin < 0 || begin > end || end > array.length) return std::nullopt;
  const size_t first = reference_element_offset(begin), last = reference_element_offset(end);
  if (last - first > tuning::kBytesBetweenPolls) return std::nullopt;
  if (value && !value->type().is_subtype_of(*array.type().component)) return std::nullopt;
  fill_references(array, first, last, value);
  return Done();
}

template <typename T>
std::optional<Done> fill(Array& array, T value) {
  return fill_range(array, 0, array.length, value);
}

template <typename T>
std::optional<jint> hash_code(Array& array) {
  if (is_too_long_for_java(array.length * sizeof(T))) return std::nullopt;
  return polynomial_hash(1, array.elements<T>());
}

// The index of the first difference, or else the complement of how many elements are left for the caller to
// compare, which here is none. As with Unsafe, an offset from null is an address.
std::optional<jint> mismatch(Object* first, jlong first_offset, Object* second, jlong second_offset,
                             jint length, jint shift) {
  const auto address = [](Object* base, jlong offset) {
    return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + offset);
  };
  const size_t bytes = static_cast<size_t>(std::max(length, 0)) << shift;
  const auto same =
      checked_common_prefix(address(first, first_offset), address(second, second_offset), bytes);
  if (!same) return std::nullopt;
  return same == bytes ? ~0 : static_cast<jint>(*same >> shift);
}

constexpr Binding kTable[] = {
    speeding_up("java/util/Arrays"),
    bind_static<"fill", "([Ljava/lang/Object;Ljava/lang/Object;)V", fill<Object*>>(),
    bind_static<"fill", "([Ljava/lang/Object;IILjava/lang/Object;)V", fill_range<Object*>>(),

    // The optimiser vectorises these loops where they are called.
    speeding_up_interpreter("java/util/Arrays"),
    bind_static<"fill", "([ZZ)V", fill<jboolean>>(),
    bind_static<"fill", "([BB)V", fill<jbyte>>(),
    bind_static<"fill", "([CC)V", fill<jchar>>(),
    bind_static<"fill", "([SS)V", fill<jshort>>(),
    bind_static<"fill", "([II)V", fill<jint>>(),
    bind_static<"fill", "([JJ)V", fill<jlong>>(),
    bind_static<"fill", "([FF)V", fill<jfloat>>(),
    bind_static<"fill", "([DD)V", fill<jdouble>>(),
    bind_static<"fill", "([ZIIZ)V", fill_range<jboolean>>(),
    bind_static<"fill", "([BIIB)V", fill_range<jbyte>>(),
    bind_static<"fill", "([CIIC)V", fill_range<jchar>>(),
    bind_static<"fill", "([SIIS)V", fill_range<jshort>>(),
    bind_static<"fill", "([IIII)V", fill_range<jint>>(),
    bind_static<"fill", "([JIIJ)V", fill_range<jlong>>(),
    bind_static<"fill", "([FIIF)V", fill_range<jfloat>>(),
    bind_static<"fill", "([DIID)V", fill_range<jdouble>>(),
    bind_static<"equals", "([B[B)Z", arrays_equal<jbyte>>(),
    bind_static<"equals", "([C[C)Z", arrays_equal<jchar>>(),
    bind_static<"equals", "([I[I)Z", arrays_equal<jint>>(),
    bind_static<"equals", "([J[J)Z", arrays_equal<jlong>>(),
    bind_static<"hashCode", "([B)I", hash_code<jbyte>>(),
    bind_static<"hashCode", "([C)I", hash_code<jchar>>(),
    bind_static<"hashCode", "([I)I", hash_code<jint>>(),

    speeding_up("jdk/internal/util/ArraysSupport"),
    bind_static<"vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", mismatch>(),
};

}  // namespace

extern constexpr Bindings kArrayShortcuts = kTable;

}  // namespace tamp
