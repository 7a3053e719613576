// Tests of an object's class. Each takes constant time (see Class), and none is a safepoint.
#pragma once

#include "jit/x64/emitter.h"

namespace tamp::jit::emit {

// These three start by reading the object at `layout::kClass`, so they can stand in for a null check.
// `result` may be `object`, or the scratch register.
void load_class(Assembler& as, Reg result, Reg object);
void load_mirror(Assembler& as, Reg result, Reg object);
// Sets the zero flag if the object has exactly this class.
void compare_class(Assembler& as, Reg object, const Class& type);

// Sets the zero flag if the object is an instance, which null is not. Only an interface needs `spare`, which
// may be `object`.
void test_instance(Emitter& e, Reg object, Nullness nullness, const Class& type, Reg spare);

// Jumps, with nothing thrown, if the array may not hold the element. The array is not null.
void check_array_store(Emitter& e, Reg array, Reg element, Nullness element_nullness, Label if_unfit);

}  // namespace tamp::jit::emit
