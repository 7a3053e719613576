// Checks that a new class may extend and implement what it names (JVMS 5.3.5).
#pragma once

#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct ClassFile;
struct Thread;

// For each direct superinterface of the class `name`, before the next supertype is loaded.
Result<void> check_is_interface(Thread& thread, Symbol name, const Class& interface);

// The other checks. `type` need not have members yet: its methods are read from `file`.
Result<void> check_inheritance(Thread& thread, const Class& type, const ClassFile& file);

}  // namespace tamp
