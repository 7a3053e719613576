// Finds classes that are their own supertypes (JVMS 5.3.5), even if different threads load them. It must do
// so before the loader is asked: each of those threads may hold the loader's lock for one name in the circle.
#pragma once

#include "runtime/base/result.h"
#include "runtime/classfile/symbol.h"

namespace tamp {

struct Class;
struct ClassLoader;
struct Thread;

// Loads a direct supertype of the class that `loader` is defining under `name`. It throws
// ClassCircularityError if that supertype is itself waiting for the class.
Result<Class*> load_supertype(Thread& thread, ClassLoader& loader, Symbol name, Symbol supertype);

}  // namespace tamp
