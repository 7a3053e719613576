#include "runtime/vm/allocation.h"

#include <fmt/core.h>

#include <cstring>

#include "runtime/base/options.h"
#include "runtime/object/heap.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/finalization.h"
#include "runtime/vm/handshake.h"
#include "runtime/vm/initialization.h"
#include "runtime/vm/out_of_memory.h"
#include "runtime/vm/stack_walk.h"
#include "runtime/vm/threads.h"

namespace tamp {
namespace {

constexpr jint kMaxArrayLength = INT32_MAX - 2;  // as on HotSpot

// A thread that waits in a native method may do so for good, as an idle worker of a pool does, with its last
// task in a dead slot. Running threads overwrite theirs.
void clear_dead_slots_of_all(Thread& caller) {
  RootVector<Thread*> waiting = live_threads();
  std::erase_if(waiting, [](const Thread* thread) { return !thread->is_outside_java; });
  {
    const StoppedThreads stopped(caller, waiting);
    for (Thread* thread : waiting) {
      const Method* top = thread->top_frame->method;
      if (top != nullptr && top->flags.is_native() && thread->compiled_exit == nullptr)
        clear_dead_slots(*thread);
    }
  }
  clear_dead_slots(caller);
}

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

// Both tiers come here only for a new free list or a large object.
void collect_often(Thread& thread) {
  static std::atomic<unsigned> allocations = 0;
  if (++allocations % tuning::kAllocationsPerStressCollection == 0) collect_garbage(thread);
}

Result<Object*> allocate_cell(Thread& thread, const Class& type, size_t bytes) {
  if (options.jit.stress.collections) [[unlikely]]
    collect_often(thread);
  void* cell = take_cell(thread, bytes, type.contents);
  if (cell == nullptr) [[unlikely]] {
    clear_dead_slots(thread);
    heap::collect(heap::Cause::LastResort);
    cell = take_cell(thread, bytes, type.contents);
    if (cell == nullptr) return throw_out_of_memory(thread, "Java heap space");
  }
  return new (cell) Object{type.address(), layout::kUnlocked};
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

// Word by word, so that a race with another thread's stores tears no reference.
void copy_words(Object& from, Object& to, size_t start, size_t end) {
  for (size_t offset = start; offset < end; offset += sizeof(uint64_t))
    to.at<uint64_t>(offset) = from.at<std::atomic<uint64_t>>(offset).load(std::memory_order_relaxed);
}

}  // namespace

Result<Object*> instantiate(Thread& thread, Class& type) {
  if (type.flags.is_abstract() || type.is_interface())
    return thread.raise(JavaError::Instantiation, type.java_name());
  TRY(ensure_initialized(thread, type));
  return allocate(thread, type);
}

Result<Object*> instantiate_reflectively(Thread& thread, Class& type) {
  if (type.is_primitive()) return thread.raise(JavaError::InstantiationException);
  if (type.is_interface() || type.flags.is_abstract())  // as arrays are
    return thread.raise(JavaError::InstantiationException, type.java_name());
  if (&type == library_layout.class_class)
    return thread.raise(JavaError::IllegalAccessException, type.java_name());
  return instantiate(thread, type);
}

Result<Object*> allocate(Thread& thread, Class& type) {
  return allocate_cell(thread, type, type.instance_size);
}

Result<Object*> allocate_mirror(Thread& thread, Class& class_class, size_t bytes) {
  return allocate_cell(thread, class_class, bytes);
}

Result<Array*> allocate_array(Thread& thread, Class& array_class, jint length) {
  TRY(check_length(thread, length));
  if (length > kMaxArrayLength) return throw_out_of_memory(thread, "Requested array size exceeds VM limit");
  const size_t bytes = array_bytes(array_class.element_type, length);
  Array& array = TRY(allocate_cell(thread, array_class, bytes))->as_array();
  array.length = length;
  return &array;
}

Result<Array*> allocate_multi_array(Thread& thread, Class& array_class, std::span<const jint> lengths) {
  for (const jint length : lengths) TRY(check_length(thread, length));
  return allocate_nested(thread, array_class, lengths);
}

Result<Object*> clone(Thread& thread, Object& original) {
  Class& type = original.type();
  if (!type.is_array()) {
    Object* copy = TRY(allocate(thread, type));
    copy_words(original, *copy, layout::kFirstField, type.instance_size);
    TRY(register_if_finalizable(thread, *copy));
    return copy;
  }
  Array& array = original.as_array();
  Array* copy = TRY(allocate_array(thread, type, array.length));
  std::memcpy(copy->data<char>(), array.data<char>(),
              array_bytes(type.element_type, array.length) - layout::kArrayElements);
  return copy;
}

Thrown throw_out_of_memory(Thread& thread, std::string_view message) {
  react_to_out_of_memory(thread, message);
  heap::open_reserve();
  return thread.raise(JavaError::OutOfMemory, message);
}

void collect_garbage(Thread& thread) {
  clear_dead_slots_of_all(thread);
  heap::collect(heap::Cause::Explicit);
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
