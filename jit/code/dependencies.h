// What compiled code relies on beyond its method's class: the objects that are its constants, and the classes
// in the inline caches that it was compiled from. It keeps them only while it is running, and a full
// collection discards it when one dies. The collection also frees discarded code that no thread is running.
#pragma once

#include "jit/code/compiled_code.h"

namespace tamp {
struct MethodProfile;
}

namespace tamp::jit {

void install_code_keeper();

// For the compilation that is under way. A class is named by its mirror.
void depend_on(Object& object);
void depend_on(const MethodProfile& profile);
// Ends it. `code` is null if it has made none.
void settle_dependencies(CompiledCode* code);

}  // namespace tamp::jit
