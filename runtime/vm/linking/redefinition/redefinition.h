// Gives loaded classes new method bodies, as JVMTI's RedefineClasses does.
//
// A class and its methods never change. The new class file becomes a *version*: a Class of its own, which has
// no instances and which no loader lists. Each original method then names its `replacement` there, and a call
// to the original runs that. So no table is rewritten, and an old activation goes on with its own bytecode
// and constants. A version has an owner of its own, and is unloaded once it is neither the newest nor in use.
#pragma once

#include <span>

#include "runtime/classfile/bytecode.h"

namespace tamp {

struct Class;
struct Thread;

struct Redefinition {
  Class* type;
  Bytes bytes;
  Bytes untransformed;  // what a later retransformation starts from
};

// Why a redefinition is refused.
enum class Objection : uint8_t {
  None,
  Malformed,
  UnsupportedVersion,
  WrongName,
  HierarchyChanged,
  ModifiersChanged,
  AttributeChanged,
  FieldsChanged,
  MethodAdded,
  MethodDeleted,
  MethodModifiersChanged,
  FailsVerification,
  OutOfMemory,
};

bool is_modifiable(const Class& type);

// Redefines all of these modifiable classes at once, or none.
Objection redefine_classes(Thread& thread, std::span<const Redefinition> requests);

}  // namespace tamp
