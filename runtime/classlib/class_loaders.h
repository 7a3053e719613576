// What the VM needs from a java.lang.ClassLoader.
#pragma once

#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct ClassLoader;
struct Object;
struct Thread;

// Whether it is the platform or the application class loader.
bool is_builtin_loader(Object& loader);
// See ClassLibrary::prepare_loader and ClassLibrary::load_with.
void read_loader_traits(ClassLoader& loader);
Result<Object*> call_load_class(Thread& thread, ClassLoader& loader, Symbol name);

}  // namespace tamp
