// Shortcuts that fill and compare arrays.
#include <algorithm>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/shortcuts/slices.h"
#include "runtime/object/heap_ref.h"

namespace tamp {
namespace {

// References are not written outside Java, so a long fill is left to the Java code.
std::optional<Done> fill_range(Array& array, jint begin, jint end, Object* value) {
  if (begin < 0 || begin > end || end > array.length) return std::nullopt;
  const size_t first = reference_element_offset(begin), last = reference_element_offset(end);
  if (last - first > tuning::kBytesBetweenPolls) return std::nullopt;
  if (value && !value->type().is_subtype_of(*array.type().component)) return std::nullopt;
  fill_references(array, first, last, value);
  return Done();
}

std::optional<Done> fill(Array& array, Object* value) { return fill_range(array, 0, array.length, value); }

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
    bind_static<"fill", "([Ljava/lang/Object;Ljava/lang/Object;)V", fill>(),
    bind_static<"fill", "([Ljava/lang/Object;IILjava/lang/Object;)V", fill_range>(),

    speeding_up("jdk/internal/util/ArraysSupport"),
    bind_static<"vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", mismatch>(),
};

}  // namespace

extern constexpr Bindings kArrayShortcuts = kTable;

}  // namespace tamp
