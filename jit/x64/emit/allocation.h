// Allocation. A small object comes from the thread's allocation buffer, already zeroed. The result is young
// until the next safepoint, so stores into it need no write barrier until then. It is written early, so it
// must differ from every other register that is given.
#pragma once

#include "jit/x64/emitter.h"

namespace tamp::jit::emit {

// A class that `allocates_plainly` must have been initialised, or be so by this thread. Any other is left to
// the runtime.
void allocate_object(Emitter& e, Reg result, Class& type, Label if_thrown);
void allocate_array(Emitter& e, Reg result, Class& array_class, Reg length, Label if_thrown);
void allocate_fixed_array(Emitter& e, Reg result, Class& array_class, jint length, Label if_thrown);
// For a class of arrays of references that is known only at run time. It asks the runtime for nothing.
void try_to_allocate_references(Assembler& as, Reg result, Reg array_class, const asmjit::Operand& length,
                                Label slow);
// `original` is not null, and has exactly this class. `spare` differs from it.
void clone_array(Emitter& e, Reg result, Class& array_class, Reg original, Reg spare, Label if_thrown);

// For what the program has long been told exists. These may collect, but cannot fail, and leave a pending
// exception as it is. The class `allocates_plainly`, and the array `is_small_array`.
void allocate_overdue_object(Emitter& e, Reg result, Class& type);
void allocate_overdue_array(Emitter& e, Reg result, Class& array_class, jint length);
bool is_small_array(const Class& array_class, jint length);

}  // namespace tamp::jit::emit
