// What the resolution of members needs from that of constants. resolution.h declares the rest of it.
#pragma once

#include <optional>

#include "runtime/vm/class_library.h"

namespace tamp {

// The LinkageError with which a Class entry has failed for good, or null.
Object* class_resolution_error(const Class& from, int index);

// The MethodType for a descriptor, all of whose classes `from` must be able to access.
Result<Object*> resolve_method_type(Thread& thread, Class& from, Symbol descriptor);

// For invokedynamic.
Result<Adapter> resolve_call_site(Thread& thread, Method& from, const Bytecode& call);
std::optional<Adapter> resolved_call_site(const Method& from, const Bytecode& call);

}  // namespace tamp
