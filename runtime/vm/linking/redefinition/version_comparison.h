// Compares two versions of a class: whether one may replace the other, and which methods have changed.
#pragma once

#include "runtime/vm/linking/redefinition/redefinition.h"

namespace tamp {

struct Method;

// Supertypes, modifiers, fields and methods. Both files are well formed.
Objection compare_outlines(Bytes old_file, Bytes new_file);

// The nest, the permitted subclasses and the components of a record.
bool have_same_nest_and_components(const Class& first, const Class& second);

// Whatever the order of their classes' constants.
bool have_same_bytecode(const Method& first, const Method& second);

}  // namespace tamp
