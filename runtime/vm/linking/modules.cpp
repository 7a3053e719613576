#include "runtime/vm/linking/modules.h"

#include "runtime/classfile/names.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/mirrors.h"

namespace tamp {
namespace {

constinit SpinLock modules_lock;  // for those who define modules or add to their sets

void add_to(ModuleSet& set, const Module& owner, const Module& added) {
  const SpinLock::Guard guard(modules_lock);
  if (set.contains(added)) return;
  ModuleSet::Node* node = set.first;
  while (node && node->module) node = node->next;
  if (!node) set.first = node = owner.loader->metadata.create<ModuleSet::Node>(nullptr, set.first.load());
  node->module = &added;
  link_weakly(node, &added, [](void* site) { static_cast<ModuleSet::Node*>(site)->module = nullptr; });
}

Result<Package*> exportable_package(Thread& thread, const Module& from, Symbol name) {
  Package* package = from.loader->packages.find(name);
  if (package && package->module == &from) return package;
  return raise(thread, JavaError::IllegalArgument, "Package {} not found in from_module {}", name.text(),
               from.name.text());
}

Result<void> check_package_names(Thread& thread, const ClassLoader& loader, std::span<const Symbol> names) {
  for (const Symbol name : names) {
    if (loader.is_privileged || (name != "java" && !name.text().starts_with("java/"))) continue;
    return raise(thread, JavaError::IllegalArgument,
                 "Class loader (instance of): {} tried to define prohibited package name: {}",
                 loader.description.text(), with_dots(name.text()));
  }
  return {};
}

// Why the loader cannot take the module; empty if it can. Only java.base has packages before it is defined.
std::string find_conflict(const ClassLoader& loader, const ModuleDefinition& definition) {
  if (loader.named_modules.find(definition.name))
    return fmt::format("Module {} is already defined", definition.name.text());
  for (const Symbol name : definition.packages) {
    const Package* taken = loader.packages.find(name);
    if (!taken || taken->module->name == definition.name) continue;
    const std::string owner = taken->module->is_named()
                                  ? fmt::format("another module, {},", taken->module->name.text())
                                  : "the unnamed module";
    return fmt::format("Package {} for module {} is already in {} defined to the class loader", name.text(),
                       definition.name.text(), owner);
  }
  return {};
}

void add_module(ClassLoader& loader, Module& module, const ModuleDefinition& definition) {
  const auto keep = [&](Symbol symbol) { return symbol ? loader.intern(symbol.text()) : symbol; };
  loader.keep_alive(definition.object);
  module.loader = &loader;
  module.name = keep(definition.name);
  module.version = keep(definition.version);
  module.location = keep(definition.location);
  module.is_open = definition.is_open;
  module.object = definition.object;
  for (const Symbol name : definition.packages) loader.package(name, module);
  loader.named_modules.insert(loader.metadata, module.name, &module);
}

}  // namespace

Module& java_base() {
  static Module& module = *new Module{.loader = &boot_loader(), .name = Symbol::intern("java.base")};
  return module;
}

Result<Module*> define_module(Thread& thread, ClassLoader& loader, const ModuleDefinition& definition) {
  const bool is_base = definition.name == java_base().name;
  if (is_base && (!loader.is_boot() || java_base().object))
    return thread.raise(JavaError::IllegalArgument, "Module java.base is already defined");
  TRY(check_package_names(thread, loader, definition.packages));

  std::string conflict;
  {
    const SpinLock::Guard guard(modules_lock);
    conflict = find_conflict(loader, definition);
    if (conflict.empty())
      add_module(loader, is_base ? java_base() : *loader.metadata.create<Module>(), definition);
  }
  if (!conflict.empty()) return thread.raise(JavaError::IllegalState, conflict);
  if (is_base) update_boot_mirror_modules();
  return loader.named_modules.find(definition.name);
}

void set_boot_unnamed_module(Object& module) {
  boot_loader().keep_alive(&module);
  boot_loader().unnamed_module.object = &module;
}

void add_reads(Module& from, const Module* to) {
  if (!to) {
    from.reads_all_unnamed = true;
  } else if (!reads(from, *to)) {
    add_to(from.reads, from, *to);
  }
}

Result<void> add_exports(Thread& thread, Module& from, Symbol package, const Module* to) {
  if (!from.is_named() || from.is_open) return {};
  Package& exported = *TRY(exportable_package(thread, from, package));
  if (!to) {
    exported.is_exported_to_all = true;
  } else if (!exported.is_exported_to_all) {
    add_to(exported.exported_to, from, *to);
  }
  return {};
}

Result<void> add_exports_to_all_unnamed(Thread& thread, Module& from, Symbol package) {
  if (from.is_named() && !from.is_open)
    TRY(exportable_package(thread, from, package))->is_exported_to_all_unnamed = true;
  return {};
}

bool reads(const Module& from, const Module& to) {
  if (!from.is_named() || &from == &to || &to == &java_base()) return true;
  return (!to.is_named() && from.reads_all_unnamed) || from.reads.contains(to);
}

bool is_exported(const Package& package, const Module& to) {
  const Module& from = *package.module;
  if (package.is_exported_to_all || &from == &to || !from.is_named() || from.is_open) return true;
  return (!to.is_named() && package.is_exported_to_all_unnamed) || package.exported_to.contains(to);
}

Package& package_of(ClassLoader& loader, Symbol class_name) {
  const size_t slash = class_name.text().rfind('/');
  HeldSymbols held;
  const Symbol name = held.hold(class_name.text().substr(0, slash == std::string_view::npos ? 0 : slash));
  // Until java.base is defined, the boot loader loads from nowhere else.
  return loader.package(name, loader.is_boot() && !java_base().object ? java_base() : loader.unnamed_module);
}

}  // namespace tamp
