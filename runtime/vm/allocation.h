// Creates objects and arrays, zeroed. Each may throw OutOfMemoryError.
#pragma once

#include <span>

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"

namespace tamp {

struct Array;
struct Class;
struct Object;
struct Thread;

// The `new` instruction: throws InstantiationError for an abstract class, and initialises the class.
Result<Object*> instantiate(Thread& thread, Class& type);
// Without either step. It registers an object that has a finalizer.
Result<Object*> allocate(Thread& thread, Class& type);
// An instance of java.lang.Class, with room for static fields behind its own.
Result<Object*> allocate_mirror(Thread& thread, Class& class_class, size_t bytes);

// These throw NegativeArraySizeException.
Result<Array*> allocate_array(Thread& thread, Class& array_class, jint length);
Result<Array*> allocate_multi_array(Thread& thread, Class& array_class, std::span<const jint> lengths);

// A shallow copy of an object or array, unlocked. It does not ask for Cloneable.
Result<Object*> clone(Thread& thread, Object& original);

}  // namespace tamp
