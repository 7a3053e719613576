// Creates objects and arrays, zeroed. Each may throw OutOfMemoryError.
#pragma once

#include <span>

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/meta/class.h"
#include "runtime/object/object.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {

// The `new` instruction: throws InstantiationError for an abstract class, and initialises the class.
Result<Object*> instantiate(Thread& thread, Class& type, CallerHolds holds = CallerHolds::Objects);
// The same for JNI and Unsafe, which throw reflection's exceptions, and cannot make a java.lang.Class.
Result<Object*> instantiate_reflectively(Thread& thread, Class& type);
// Neither checks nor initialises the class.
Result<Object*> allocate(Thread& thread, Class& type, CallerHolds holds = CallerHolds::Objects);
// For an object that the JIT has put off allocating, and that the program has long been told exists. It never
// collects or throws, and goes beyond the heap's limit if it must.
Object& allocate_overdue(Thread& thread, Class& type);
// An instance of java.lang.Class, with room for static fields behind its own.
Result<Object*> allocate_mirror(Thread& thread, Class& class_class, size_t bytes);

// These throw NegativeArraySizeException.
Result<Array*> allocate_array(Thread& thread, Class& array_class, jint length,
                              CallerHolds holds = CallerHolds::Objects);
Result<Array*> allocate_multi_array(Thread& thread, Class& array_class, std::span<const jint> lengths);

// A shallow copy of an object or array, unlocked. It does not ask for Cloneable.
Result<Object*> clone(Thread& thread, Object& original, CallerHolds holds = CallerHolds::Objects);

// For the VM's own limits, not the system's: -XX:OnOutOfMemoryError and its like apply. It opens the heap's
// reserve while the error is built.
Thrown throw_out_of_memory(Thread& thread, std::string_view message);

// All that a thread has allocated. The thread is the caller's own, or is stopped.
size_t allocated_bytes(const Thread& thread);

// --- The fast paths of the above. They cannot throw or collect; on null, call the full function. ---

inline Object* try_allocate_cell(Thread& thread, const Class& type, size_t list) {
  void* cell = thread.free_lists.pop(list);
  if (cell != nullptr) *static_cast<uint64_t*>(cell) = type.address();  // and unlocked
  return static_cast<Object*>(cell);
}

// The class `allocates_plainly`.
inline Object* try_allocate(Thread& thread, const Class& type) {
  return try_allocate_cell(thread, type, type.free_list);
}

// A negative length gives a size that no array has.
inline size_t array_bytes(Type element_type, jint length) {
  return layout::kArrayElements + (size_t{static_cast<uint32_t>(length)} << size_shift(element_type));
}

}  // namespace tamp
