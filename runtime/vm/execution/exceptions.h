// The exceptions that instructions throw, with HotSpot's texts, and the search for a handler.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/vm/execution/java_error.h"

namespace tamp {

struct Array;
struct Class;
struct Method;
struct Object;
struct Thread;

// Boot calls this once Throwable can be initialised. It sets aside what `Thread::raise` needs to throw
// OutOfMemoryError with a full heap and StackOverflowError with a full stack: neither runs Java code.
Result<void> prepare_exhaustion_errors(Thread& thread);

// The initialised class of an error.
Result<Class*> error_class(Thread& thread, JavaError error);
// Runs the constructor that takes a String or, if there is no message, the one that takes nothing.
Result<Object*> new_throwable(Thread& thread, Class& type, std::optional<std::string_view> message);

Thrown throw_null_pointer(Thread& thread);  // its helpful message is worked out on demand, from the trace
Thrown throw_division_by_zero(Thread& thread);
Thrown throw_index_out_of_bounds(Thread& thread, jint index, jint length);
Thrown throw_region_out_of_bounds(Thread& thread, jint start, jint count, jint length);
Thrown throw_class_cast(Thread& thread, const Class& actual, const Class& wanted);
Thrown throw_array_store(Thread& thread, const Class& stored);

inline constexpr int kNoHandler = -1;

// The bci of the handler in `method` for the pending exception thrown at `bci` (JVMS 2.10). If a catch type
// fails to resolve, that error becomes the pending exception and the search goes on from its handler.
int find_handler(Thread& thread, Method& method, int bci);

}  // namespace tamp
