// Boxing, unboxing and widening of primitive values (JLS 5.1).
#pragma once

#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {

struct Thread;

// Both pass a reference through as it is. Void boxes to null.
Result<Object*> box(Thread& thread, Type type, Slot value);
Slot unbox(Type type, Object* boxed);

// For reflection. These throw IllegalArgumentException unless the value's type is `to` or widens to it.
Result<Slot> widen(Thread& thread, Slot value, Type from, Type to);
Result<Slot> unbox_widening(Thread& thread, Object* boxed, Type to);
Thrown throw_argument_mismatch(Thread& thread);

}  // namespace tamp
