// Loads and creates classes (JVMS 5.3).
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/classfile/bytecode.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct ClassLoader;
struct Object;
struct Thread;

// Boot calls these in order, once `class_library` is set. Classes that are loaded between the two calls wait
// for their mirrors, so the library can fill in `library_layout` first; no Java code may run until then.
Result<void> load_first_classes(Thread& thread);  // sets object_class and class_class
Result<void> create_first_mirrors(Thread& thread);

ClassLoader& boot_loader();
// The VM's side of a java.lang.ClassLoader, made on first use. Null stands for the boot loader.
ClassLoader& loader_of(Object* java_loader);

// `name` is "java/lang/String" or "[I". A class that cannot be found is a NoClassDefFoundError.
Result<Class*> load_class(Thread& thread, ClassLoader& initiating, Symbol name);
// The same, but the loader's own ClassNotFoundException is passed on. Null if it just has no such class.
Result<Class*> try_load_class(Thread& thread, ClassLoader& initiating, Symbol name);
// Null unless the loader has already defined or initiated the class, or the array's innermost element.
Class* find_loaded_class(ClassLoader& initiating, Symbol name);

// Under a security manager, throws unless code of this protection domain may use the class that the loader
// has given it. A null domain is the JDK's own.
Result<void> check_package_access(Thread& thread, ClassLoader& initiating, const Class& type, Object* domain);
// These load a class that `from` names, through its loader and with that check. The second takes a field
// descriptor or "V".
Result<Class*> load_class_for(Thread& thread, const Class& from, Symbol name);
Result<Class*> load_descriptor_class(Thread& thread, const Class& from, std::string_view descriptor);

struct ClassDefinition {
  Bytes bytes;  // they are copied
  Symbol name;  // if present, the name that the class must have; a hidden class takes it instead
  Object* protection_domain = nullptr;
  std::string_view source;  // for -verbose:class
  bool is_hidden = false;
  bool is_tied_to_loader = true;    // if not, it is hidden and can be unloaded on its own
  bool trusts_annotations = false;  // whatever its loader
  Class* nest_host = nullptr;       // a hidden class joins this nest
};
// The class is neither linked nor initialised.
Result<Class*> define_class(Thread& thread, ClassLoader& loader, const ClassDefinition& definition);

// How many classes and interfaces have been defined. `newest_owner` leads to those that are left.
size_t loaded_class_count();

// Array classes are born initialised.
Result<Class*> array_class_of(Thread& thread, Class& component);
inline constexpr Type kPrimitiveTypes[] = {Type::Boolean, Type::Byte,  Type::Char,   Type::Short, Type::Int,
                                           Type::Long,    Type::Float, Type::Double, Type::Void};
Class& primitive_class(Type type);
Class& primitive_array_class(Type element_type);

// The class that a java.lang.Class object stands for.
Class& class_of_mirror(Object& mirror);

}  // namespace tamp
