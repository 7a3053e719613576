// The VM's side of a class loader. It owns the metadata of the classes that it defines, but for hidden
// ones that are not tied to it.
#pragma once

#include <atomic>
#include <string>

#include "runtime/meta/class_owner.h"
#include "runtime/meta/module.h"
#include "runtime/meta/symbol_map.h"

namespace tamp {

struct Class;
struct LoaderConstraint;
struct Object;

struct ClassLoader : ClassOwner {
  Object* object = nullptr;  // the java.lang.ClassLoader; null for the boot loader
  Module unnamed_module;
  Symbol description;         // "'app'", "'bootstrap'", "com.example.Loader @1b6d3586"
  Symbol parent_description;  // absent for the JDK's own three loaders

  bool is_parallel_capable = true;
  // The JDK's annotations count in its classes, and it may define classes in `java.*`: boot and platform.
  bool is_privileged = false;
  // Its classes are the JDK's generated reflection accessors, which pass every access check unverified.
  bool is_for_reflection = false;

  SymbolMap<Class> classes;  // those that it has defined or initiated, without arrays and hidden classes
  SymbolMap<LoaderConstraint> constraints;
  SymbolMap<Module> named_modules;
  SymbolMap<Package> packages;
  std::atomic<Package*> last_package = nullptr;  // see Package::next_in_loader

  bool is_boot() const { return object == nullptr; }

  // Made on first use, in `module_if_new`.
  Package& package(Symbol name, Module& module_if_new);
};

}  // namespace tamp
