// Builds the Class for a class file, an array type or a primitive type: its members, layout and the tables
// that type tests use. Nothing here can fail, and nobody else sees the class yet.
#pragma once

#include <span>

#include "runtime/classfile/class_file.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"

namespace tamp {

struct ClassParts {
  ClassLoader& loader;
  ClassOwner& owner;
  Package& package;
  Symbol name;
  Class* super;  // null for java.lang.Object
  std::span<Class* const> interfaces;
  std::span<const InjectedField> injected_fields;
  bool is_hidden;
  Class* redefined = nullptr;  // if this is to be a new version of that class
};
// The class goes on pointing into the file's bytes. Its static fields are not laid out yet.
Class& build_class(const ClassFile& file, const ClassParts& parts);

Class& build_primitive_class(Type type, const Class& object_class);

// `parent` is the nearest supertype that has a place in the display: S[] for T[] if S is that of T, and
// otherwise Object, which is linked. `interfaces` are Cloneable and Serializable, and must outlive the class.
Class& build_array_class(Class& component, Class& parent, std::span<Class*> interfaces);
// The nearest proper supertype in the display; null for Object and the primitive types.
Class* display_parent(const Class& type);

}  // namespace tamp
