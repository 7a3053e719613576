#include "runtime/meta/class_loader.h"

#include <fmt/core.h>

#include "runtime/object/object.h"

namespace tamp {

Package& ClassLoader::package(Symbol name, Module& module_if_new) {
  if (Package* known = packages.find(name)) return *known;
  const SpinLock::Guard guard(lock);
  if (Package* known = packages.find(name)) return *known;
  auto* created = metadata.create<Package>();
  created->name = intern(name.text());
  created->module = &module_if_new;
  created->next_in_loader = last_package;
  last_package = created;
  packages.insert(metadata, name, created);
  return *created;
}

std::string Module::description() const {
  if (is_named()) return fmt::format("module {}", name.text());
  return fmt::format("unnamed module @{:#x}", object ? object->identity_hash() : 0);
}

}  // namespace tamp
