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
Object& allocate_overdue(Thread& thread, const Class& type);
Array& allocate_overdue_array(Thread& thread, const Class& array_class, jint length);  // a small one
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

// --- The fast paths of the above. They cannot throw or collect; on null, call the full function. ---

// The object is no larger than `tuning::kMaxSmallObjectBytes`.
inline Object* try_allocate(Thread& thread, const Class& type, size_t bytes) {
  void* cell = thread.buffer.try_allocate(bytes);
  if (cell != nullptr) *static_cast<uint64_t*>(cell) = type.address();  // and a lock word of zero
  return static_cast<Object*>(cell);
}

}  // namespace tamp
