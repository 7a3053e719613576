#include "runtime/vm/execution/allocation.h"

#include <fmt/core.h>

#include <cstring>

#include "runtime/base/options.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/execution/copying.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/execution/out_of_memory.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

constexpr jint kMaxArrayLength = INT32_MAX - 2;  // as on HotSpot

void* take_cell(Thread& thread, size_t bytes, Contents contents) {
  bytes = align_up(bytes, layout::kGranule);  // compiled code counts on zeros behind the last element
  if (bytes > FreeLists::kMaxBytes) {
    void* cell = heap::allocate(bytes, contents);
    if (cell != nullptr) thread.allocated_bytes += bytes;
    return cell;
  }
  FreeLists& lists = thread.free_lists;
  const size_t list = FreeLists::list_for(contents, bytes);
  if (lists.heads[list] == nullptr) thread.allocated_bytes += heap::refill(lists, list);
  void* cell = lists.pop(list);
  return cell != nullptr && FreeLists::is_left_dirty(list) ? std::memset(cell, 0, bytes) : cell;
}

// It takes the cell before the other threads run again, or they could use up all that a collection has freed.
[[gnu::noinline]] void* collect_and_take_cell(Thread& thread, size_t bytes, Contents contents,
                                              CallerHolds holds) {
  while (wait_for_other_safepoint(thread, holds)) {
    if (void* cell = take_cell(thread, bytes, contents)) return cell;
  }
  const Safepoint safepoint(thread, holds);
  void* cell = take_cell(thread, bytes, contents);
  for (const heap::Cause cause : {heap::Cause::Allocation, heap::Cause::LastResort}) {
    if (cell == nullptr && heap::collect(cause, bytes)) cell = take_cell(thread, bytes, contents);
  }
  return cell;
}

// Both tiers come here only for a new free list or a large object.
void collect_often(Thread& thread, CallerHolds holds) {
  static std::atomic<unsigned> allocations = 0;
  if (++allocations % tuning::kAllocationsPerStressCollection == 0)
    collect_garbage(thread, heap::Cause::Explicit, holds);
}

Result<Object*> allocate_cell(Thread& thread, const Class& type, size_t bytes, CallerHolds holds) {
  if (options.jit.stress.collections) [[unlikely]]
    collect_often(thread, holds);
  void* cell = take_cell(thread, bytes, type.contents);
  if (cell == nullptr) cell = collect_and_take_cell(thread, bytes, type.contents, holds);
  if (cell == nullptr) return throw_out_of_memory(thread, "Java heap space");
  return new (cell) Object{type.address()};
}

Result<void> check_length(Thread& thread, jint length) {
  if (length < 0) return thread.raise(JavaError::NegativeArraySize, fmt::format("{}", length));
  return {};
}

Result<Array*> allocate_nested(Thread& thread, Class& array_class, std::span<const jint> lengths) {
  Array* array = TRY(allocate_array(thread, array_class, lengths.front()));
  if (lengths.size() > 1) {
    for (Object*& element : array->elements<Object*>())
      element = TRY(allocate_nested(thread, *array_class.component, lengths.subspan(1)));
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
  return allocate_cell(thread, type, type.instance_size, holds);
}

Object& allocate_overdue(Thread& thread, Class& type) {
  void* cell = take_cell(thread, type.instance_size, type.contents);
  return *new (cell != nullptr ? cell : heap::allocate_for_vm(type.instance_size)) Object{type.address()};
}

Result<Object*> allocate_mirror(Thread& thread, Class& class_class, size_t bytes) {
  return allocate_cell(thread, class_class, bytes, CallerHolds::Objects);
}

Result<Array*> allocate_array(Thread& thread, Class& array_class, jint length, CallerHolds holds) {
  TRY(check_length(thread, length));
  if (length > kMaxArrayLength) return throw_out_of_memory(thread, "Requested array size exceeds VM limit");
  const size_t bytes = array_bytes(array_class.element_type, length);
  Array& array = TRY(allocate_cell(thread, array_class, bytes, holds))->as_array();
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
    move_atomically(&copy->at<char>(layout::kFirstField), &original.at<char>(layout::kFirstField),
                    align_up(type.instance_size, sizeof(uint64_t)) - layout::kFirstField);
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

size_t allocated_bytes(const Thread& thread) {
  size_t unused = 0;
  for (size_t list = 0; list < FreeLists::kCount; list++) {
    for (void* cell = thread.free_lists.heads[list]; cell != nullptr; cell = *static_cast<void**>(cell))
      unused += FreeLists::cell_bytes(list);
  }
  return thread.allocated_bytes - unused;
}

}  // namespace tamp
