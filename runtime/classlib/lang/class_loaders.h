// What the VM needs from a java.lang.ClassLoader.
#pragma once

#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct ClassLoader;
struct Object;
struct Thread;

// Whether it is the platform or the application class loader.
bool is_builtin_loader(Object& loader);
// See `prepare_loader`, `load_with` and `check_package_access` in ClassLibrary.
void read_loader_traits(ClassLoader& loader);
Result<Object*> call_load_class(Thread& thread, ClassLoader& loader, Symbol name);
Result<void> ask_security_manager(Thread& thread, ClassLoader& loader, const Class& type, Object& domain);

}  // namespace tamp
