#include "runtime/vm/execution/allocation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "runtime/base/observer.h"
#include "runtime/base/options.h"
#include "runtime/heap/heap.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/copying.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/execution/out_of_memory.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

constexpr jint kMaxArrayLength = INT32_MAX - 2;  // as on HotSpot

// It takes the cell before the other threads run again, or they could use up all that a collection has freed.
[[gnu::noinline]] heap::Cell collect_and_take_cell(Thread& thread, size_t bytes, CallerHolds holds) {
  while (wait_for_other_safepoint(thread, holds)) {
    if (const heap::Cell cell = heap::allocate(thread.platform->mutator, bytes); cell.start != nullptr)
      return cell;
  }
  const Safepoint safepoint(thread, holds);
  return heap::collect_and_allocate(thread.platform->mutator, bytes);
}

Result<heap::Cell> take_cell_from_heap(Thread& thread, const Class& type, size_t bytes, CallerHolds holds) {
  heap::Cell cell = heap::allocate(thread.platform->mutator, bytes);
  if (cell.start == nullptr) cell = collect_and_take_cell(thread, bytes, holds);
  if (cell.start == nullptr) return throw_out_of_memory(thread, "Java heap space");
  if (observer != nullptr) observer->allocating(thread, type, cell.start, bytes);
  return cell;
}

[[gnu::always_inline]] inline Result<heap::Cell> take_cell(Thread& thread, const Class& type, size_t bytes,
                                                           CallerHolds holds) {
  void* start = bytes <= tuning::kMaxSmallObjectBytes ? thread.buffer.try_allocate(bytes) : nullptr;
  if (start != nullptr) return heap::Cell{start};
  return take_cell_from_heap(thread, type, bytes, holds);
}

void clear(heap::Range range) {
  if (!range.empty()) std::memset(range.start, 0, range.bytes());
}

Object& new_instance(heap::Cell cell, const Class& type) {
  clear(cell.dirty);
  return *new (cell.start) Object{type.address()};
}

// Clearing a long array would hold up a safepoint, so it happens outside Java, while the array has no
// elements.
Array& new_long_array(Thread& thread, heap::Cell cell, const Class& type, jint length, CallerHolds holds) {
  char* elements = static_cast<char*>(cell.start) + layout::kArrayElements;
  Array& array = new_instance({cell.start, {static_cast<char*>(cell.start), elements}}, type).as_array();
  thread.local_references.push_back(&array);
  {
    const OutsideJava outside(thread, holds);
    clear({std::max(cell.dirty.start, elements), cell.dirty.end});
  }
  thread.local_references.pop_back();
  array.length = length;
  if (type.shape == Shape::ReferenceArray && array.has_flag(lock_word::kWatched))
    array.lock |= lock_word::kHasCards;
  return array;
}

Result<void> check_length(Thread& thread, jint length) {
  if (length < 0) return thread.raise(JavaError::NegativeArraySize, fmt::format("{}", length));
  return {};
}

Result<Array*> allocate_nested(Thread& thread, Class& array_class, std::span<const jint> lengths) {
  Array* array = TRY(allocate_array(thread, array_class, lengths.front()));
  if (lengths.size() > 1) {
    for (const HeapRef<> row : references_in(*array))
      row = TRY(allocate_nested(thread, *array_class.component, lengths.subspan(1)));
  }
  return array;
}

}  // namespace

Result<Object*> instantiate(Thread& thread, Class& type, CallerHolds holds) {
  if (type.flags.is_abstract() || type.is_interface())
    return thread.raise(JavaError::Instantiation, type.java_name());
  TRY(ensure_initialized(thread, type));
  return allocate(thread, type, holds);
}

Result<Object*> instantiate_reflectively(Thread& thread, Class& type) {
  if (type.is_primitive()) return thread.raise(JavaError::InstantiationException);
  if (type.is_interface() || type.flags.is_abstract())  // as arrays are
    return thread.raise(JavaError::InstantiationException, type.java_name());
  if (&type == library_layout.class_class)
    return thread.raise(JavaError::IllegalAccessException, type.java_name());
  return instantiate(thread, type);
}

Result<Object*> allocate(Thread& thread, Class& type, CallerHolds holds) {
  return &new_instance(TRY(take_cell(thread, type, type.instance_size, holds)), type);
}

Object& allocate_overdue(Thread& thread, const Class& type) {
  return new_instance(heap::allocate_beyond_limit(thread.platform->mutator, type.instance_size), type);
}

Array& allocate_overdue_array(Thread& thread, const Class& array_class, jint length) {
  const size_t bytes = layout::array_bytes(array_class.element_shift, length);
  Array& array =
      new_instance(heap::allocate_beyond_limit(thread.platform->mutator, bytes), array_class).as_array();
  array.length = length;
  return array;
}

Result<Object*> allocate_mirror(Thread& thread, Class& class_class, size_t bytes) {
  return &new_instance(TRY(take_cell(thread, class_class, bytes, CallerHolds::Objects)), class_class);
}

Result<Array*> allocate_array(Thread& thread, Class& array_class, jint length, CallerHolds holds) {
  TRY(check_length(thread, length));
  if (length > kMaxArrayLength) return throw_out_of_memory(thread, "Requested array size exceeds VM limit");
  const heap::Cell cell =
      TRY(take_cell(thread, array_class, layout::array_bytes(array_class.element_shift, length), holds));
  if (cell.dirty.bytes() > tuning::kBytesBetweenPolls)
    return &new_long_array(thread, cell, array_class, length, holds);
  Array& array = new_instance(cell, array_class).as_array();
  array.length = length;
  return &array;
}

Result<Array*> allocate_multi_array(Thread& thread, Class& array_class, std::span<const jint> lengths) {
  for (const jint length : lengths) TRY(check_length(thread, length));
  return allocate_nested(thread, array_class, lengths);
}

Result<Object*> clone(Thread& thread, Object& original, CallerHolds holds) {
  Class& type = original.type();
  if (!type.is_array()) {
    Object* copy = TRY(allocate(thread, type, holds));
    // The copy is young, so it needs no write barrier.
    move_atomically(&copy->at<char>(layout::kFirstField), &original.at<char>(layout::kFirstField),
                    type.instance_size - layout::kFirstField);
    TRY(register_if_finalizable(thread, *copy));
    return copy;
  }
  Array& array = original.as_array();
  Array* copy = TRY(allocate_array(thread, type, array.length, holds));
  copy_elements(thread, array, 0, *copy, 0, array.length);
  return copy;
}

Thrown throw_out_of_memory(Thread& thread, std::string_view message) {
  react_to_out_of_memory(thread, message);
  heap::open_reserve();
  return thread.raise(JavaError::OutOfMemory, message);
}

}  // namespace tamp
