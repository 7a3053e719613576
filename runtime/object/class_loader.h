// The VM's side of a class loader. It owns the metadata of the classes that it defines.
#pragma once

#include "runtime/object/metadata.h"

namespace tamp {

struct Object;

struct ClassLoader {
  Object* object = nullptr;  // the java.lang.ClassLoader; null for the boot loader
  MetadataArena metadata;

  bool is_boot() const { return object == nullptr; }
  // Keeps `referenced` alive as long as this loader, so that its metadata and compiled code may point to it.
  void keep_alive(Object* referenced);
};

}  // namespace tamp
