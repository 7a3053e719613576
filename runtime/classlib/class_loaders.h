// What the VM needs from a java.lang.ClassLoader.
#pragma once

#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct ClassLoader;
struct Object;
struct Thread;

// See ClassLibrary::prepare_loader and ClassLibrary::load_with.
void read_loader_traits(ClassLoader& loader);
Result<Object*> call_load_class(Thread& thread, ClassLoader& loader, Symbol name);

}  // namespace tamp
