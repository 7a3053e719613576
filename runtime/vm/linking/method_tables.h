// Builds a class's vtable. It starts with all of the superclass's, so every slot keeps its index in
// subclasses:
//
//   [the superclass's slots] [a slot for each new virtual method] [a block for each new interface]
//
// A call of an interface's method always goes through that interface's block, even by invokevirtual, so
// default and abstract methods that a class merely inherits need no slots of their own.
#pragma once

#include <vector>

namespace tamp {

struct Class;
struct Method;

// `selected` runs in place of `overridden`, and their classes have different loaders.
struct ForeignOverride {
  const Method* selected;
  const Method* overridden;
};

// What is left to do before the class counts as linked.
struct TableEffects {
  std::vector<ForeignOverride> foreign_overrides;
  bool must_wake_guards = false;
};

// The superclass has its vtable. Building it again changes nothing.
TableEffects build_method_table(Class& type);

// What a call of an interface's method runs for instances of `type` (JVMS 5.4.6). It may be abstract, and is
// null unless a class declares it or there is exactly one default.
Method* select_interface_method(const Class& type, const Method& resolved);
// The last step of that: the one default among the most specific methods of the superinterfaces, or null.
Method* select_default_method(const Class& type, const Method& resolved);

}  // namespace tamp
