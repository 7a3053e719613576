// Boxing, unboxing and widening of primitive values (JLS 5.1).
#pragma once

#include <optional>

#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {

struct Thread;

// Both pass a reference through as it is. Void boxes to null.
Result<Object*> box(Thread& thread, Type type, Slot value);
Slot unbox(Type type, Object* boxed);

// The primitive type that an object boxes, or else Reference.
Type boxed_type(const Object& object);

// Nothing unless `from` is `to` or widens to it.
std::optional<Slot> widen(Slot value, Type from, Type to);

}  // namespace tamp
