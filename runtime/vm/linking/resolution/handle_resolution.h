// Resolves the member that a method handle stands for (JVMS 5.4.3.5), for constants and for lookups alike.
// Both functions link the named class first, and look for the members of an array type in Object.
#pragma once

#include "runtime/classfile/constant_table.h"
#include "runtime/classfile/symbol.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {

// The class library itself checks access to the field, and whether it is static.
Result<Field*> resolve_handle_field(Thread& thread, MemberReference reference);
Result<CallTarget> resolve_handle_call(Thread& thread, MemberReference reference, HandleKind kind);

}  // namespace tamp
