// Loads and creates classes (JVMS 5.3).
#pragma once

#include "runtime/base/java_types.h"
#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct ClassLoader;
struct Object;
struct Thread;

ClassLoader& boot_loader();
// The VM's side of a java.lang.ClassLoader, made on first use. Null stands for the boot loader.
ClassLoader& loader_of(Object* java_loader);

// `name` is "java/lang/String" or "[I". A class that cannot be found is a NoClassDefFoundError.
Result<Class*> load_class(Thread& thread, ClassLoader& initiating, Symbol name);
// The class that a field descriptor, or "V", names.
Result<Class*> load_descriptor_class(Thread& thread, ClassLoader& initiating, std::string_view descriptor);

// Array classes are born initialised.
Result<Class*> array_class_of(Thread& thread, Class& component);
Class& primitive_class(Type type);
Class& primitive_array_class(Type element_type);

// The class that a java.lang.Class object stands for.
Class& class_of_mirror(Object& mirror);

}  // namespace tamp
