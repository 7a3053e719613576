// What loading.cpp needs of the code that derives a class from a class file (JVMS 5.3.5).
#pragma once

#include "runtime/vm/class_library.h"

namespace tamp {

// Threads may do this for one name at the same time; all get the class that was recorded first.
Result<Class*> define_boot_class(Thread& thread, Symbol name, const BootClassFile& file);

// A new version of a class, which nothing knows of yet. The bytes are well formed, and name the same
// supertypes.
Result<Class*> derive_version(Thread& thread, Class& type, Bytes bytes, Bytes untransformed);

// Holds the monitor of a loader that is not parallel capable, as its `loadClass` expects.
class LoaderLock {
 public:
  LoaderLock(Thread& thread, const ClassLoader& loader);
  ~LoaderLock();
  LoaderLock(const LoaderLock&) = delete;
  LoaderLock& operator=(const LoaderLock&) = delete;

 private:
  Thread& thread_;
  Object* locked_;
};

}  // namespace tamp
