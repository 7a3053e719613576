// Finds a member in a class or its supertypes, without access checks. Each gives null if there is none.
#pragma once

#include <vector>

#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct Field;
struct Method;

Field* lookup_field(const Class& type, Symbol name, Symbol descriptor);  // JVMS 5.4.3.2
// JVMS 5.4.3.3 for a class, 5.4.3.4 for an interface. It knows nothing of signature polymorphism.
Method* lookup_method(const Class& type, Symbol name, Symbol descriptor);
Method* lookup_in_superclasses(const Class& type, Symbol name, Symbol descriptor);  // `type` comes first

// The maximally-specific superinterface methods (JVMS 5.4.3.3).
std::vector<Method*> most_specific_methods(const Class& type, Symbol name, Symbol descriptor);

}  // namespace tamp
