// Copies and fills memory that other threads may be reading and writing. No element may tear
// (JLS 17.6, 17.7), which memmove does not promise: it may copy two bytes one by one, or store a byte twice
// from two loads.
#pragma once

#include <emmintrin.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/meta/class.h"
#include "runtime/object/write_barrier.h"

namespace tamp {

struct Thread;

namespace copying {

// One load of each end, and then one store of each. The two may overlap.
template <typename Unit>
[[gnu::always_inline]] inline void move_both_ends(char* to, const char* from, size_t bytes) {
  Unit first, last;
  std::memcpy(&first, from, sizeof(Unit));
  std::memcpy(&last, from + bytes - sizeof(Unit), sizeof(Unit));
  std::memcpy(to, &first, sizeof(Unit));
  std::memcpy(to + bytes - sizeof(Unit), &last, sizeof(Unit));
}

void move_many(char* to, const char* from, size_t bytes);

}  // namespace copying

// Like memmove, but if both addresses and the size are multiples of 2, 4 or 8, each such unit moves whole.
[[gnu::always_inline]] inline void move_atomically(char* to, const char* from, size_t bytes) {
  if (bytes > 2 * sizeof(__m128i)) return copying::move_many(to, from, bytes);
  if (bytes >= sizeof(__m128i)) return copying::move_both_ends<__m128i>(to, from, bytes);
  if (bytes >= sizeof(uint64_t)) return copying::move_both_ends<uint64_t>(to, from, bytes);
  if (bytes >= sizeof(uint32_t)) return copying::move_both_ends<uint32_t>(to, from, bytes);
  if (bytes >= sizeof(uint16_t)) return copying::move_both_ends<uint16_t>(to, from, bytes);
  if (bytes != 0) *to = *from;
}

// Like memset, with the same promise.
void fill_atomically(char* to, uint8_t value, size_t bytes);

// For arrays whose types and ranges have been checked. They may be the same.
[[gnu::always_inline]] inline void copy_elements_at_once(Array& source, jint source_start, Array& target,
                                                         jint target_start, jint length) {
  const Class& type = target.type();
  char* to = target.data<char>() + (size_t(target_start) << type.element_shift);
  const size_t bytes = size_t(length) << type.element_shift;
  if (type.shape == Shape::ReferenceArray) write_barrier(target, to, to + bytes);
  move_atomically(to, source.data<char>() + (size_t(source_start) << type.element_shift), bytes);
}

// The same in steps, with room for a safepoint between them.
void copy_elements(Thread& thread, Array& source, jint source_start, Array& target, jint target_start,
                   jint length);

}  // namespace tamp
