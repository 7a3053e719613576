// Tells the VM about modules, as the class library defines them. Package names are like "java/lang".
#pragma once

#include <span>

#include "runtime/base/result.h"
#include "runtime/meta/module.h"

namespace tamp {

struct Thread;

struct ModuleDefinition {
  Object* object;
  Symbol name;
  Symbol version;   // may be absent
  Symbol location;  // may be absent
  bool is_open;
  std::span<const Symbol> packages;
};
// Defining java.base also sets the module of each mirror made so far. It throws IllegalStateException if the
// loader already has one of the packages, or a module of that name.
Result<Module*> define_module(Thread& thread, ClassLoader& loader, const ModuleDefinition& definition);
void set_boot_unnamed_module(Object& module);
Module& java_base();

void add_reads(Module& from, const Module* to);  // null: all unnamed modules

// These throw IllegalArgumentException unless `from` holds the package, and do nothing for an unnamed module.
Result<void> add_exports(Thread& thread, Module& from, Symbol package, const Module* to);  // null: everyone
Result<void> add_exports_to_all_unnamed(Thread& thread, Module& from, Symbol package);

bool reads(const Module& from, const Module& to);
bool is_exported(const Package& package, const Module& to);

// The run-time package of a class with this name that `loader` defines.
Package& package_of(ClassLoader& loader, Symbol class_name);

}  // namespace tamp
