// Reads from an object's class how large it is, and where its references are.
#pragma once

#include "runtime/meta/class.h"
#include "runtime/object/heap_ref.h"

namespace tamp {

// Null for a mirror that stands for no class, which only hand-made bytecode can allocate.
inline const Class* class_behind(Object& mirror) { return mirror.at<Class*>(mirror.type().metadata_offset); }

inline size_t object_bytes(Object& object) {
  const Class& type = object.type();
  if (type.is_array()) return layout::array_bytes(type.element_shift, object.as_array().length);
  if (type.shape == Shape::Mirror && class_behind(object) != nullptr) [[unlikely]]
    return class_behind(object)->mirror_size;
  return type.instance_size;
}

inline bool may_have_references(const Class& type) {
  return !type.reference_offsets.empty() || type.shape == Shape::ReferenceArray;
}

// These call `visit` with a HeapRef.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_reference_at(Object& object, std::span<const uint32_t> offsets,
                                                         Visit visit) {
  for (const uint32_t offset : offsets) visit(HeapRef(object, offset));
}

template <typename Visit>
[[gnu::always_inline]] inline void for_each_element(Array& array, size_t first, size_t end, Visit visit) {
  const size_t step = size_of(Type::Reference), limit = reference_element_offset(end);
  for (size_t offset = reference_element_offset(first); offset < limit; offset += step)
    visit(HeapRef(array, offset));
}

// A Reference's referent is among them.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_reference(Object& object, Visit visit) {
  const Class& type = object.type();
  if (type.shape == Shape::ReferenceArray)
    return for_each_element(object.as_array(), 0, object.as_array().length, visit);
  for_each_reference_at(object, type.reference_offsets, visit);
  if (type.shape == Shape::Mirror && class_behind(object) != nullptr) [[unlikely]]
    for_each_reference_at(object, class_behind(object)->static_reference_offsets, visit);
}

}  // namespace tamp
