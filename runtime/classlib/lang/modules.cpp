// The natives of Module, which pass on to the VM what the library has already checked.
#include "runtime/vm/linking/modules.h"

#include <vector>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

constexpr KnownField<Object*> kName = {known::kModule, "name"};
constexpr KnownField<Object*> kLoader = {known::kModule, "loader"};
constexpr KnownField<Module*> kNamedModule = {known::kModule, "vmModule"};

Module& module_of(Object& module) {
  Module* named = kNamedModule(module);
  return named ? *named : loader_of(kLoader(module)).unnamed_module;
}

Result<void> define(Thread& thread, Object& module, bool is_open, Object* version, Object* location,
                    Array& dotted_packages) {
  HeldSymbols held;
  std::vector<Symbol> packages;
  for (Object* name : references_in(dotted_packages)) packages.push_back(held.hold(internal_name(*name)));
  const ModuleDefinition definition = {.object = &module,
                                       .name = symbol_of(kName(module), held),
                                       .version = symbol_of(version, held),
                                       .location = symbol_of(location, held),
                                       .is_open = is_open,
                                       .packages = packages};
  kNamedModule(module) = TRY(define_module(thread, loader_of(kLoader(module)), definition));
  return {};
}

void add_read(Thread& /*thread*/, Object& from, Object* to) {
  add_reads(module_of(from), to ? &module_of(*to) : nullptr);
}

Result<void> export_to(Thread& thread, Object& from, Object& package, Object& to) {
  return add_exports(thread, module_of(from), HeldSymbols().hold(internal_name(package)), &module_of(to));
}

Result<void> export_to_all(Thread& thread, Object& from, Object& package) {
  return add_exports(thread, module_of(from), HeldSymbols().hold(internal_name(package)), nullptr);
}

Result<void> export_to_all_unnamed(Thread& thread, Object& from, Object& package) {
  return add_exports_to_all_unnamed(thread, module_of(from), HeldSymbols().hold(internal_name(package)));
}

void set_unnamed_module(Thread& /*thread*/, Object& module) { set_boot_unnamed_module(module); }

constexpr Binding kTable[] = {
    in_class(known::kModule.name),
    bind_static<"defineModule0",
                "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", define>(),
    bind_static<"addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V", add_read>(),
    bind_static<"addExports0", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", export_to>(),
    bind_static<"addExportsToAll0", "(Ljava/lang/Module;Ljava/lang/String;)V", export_to_all>(),
    bind_static<"addExportsToAllUnnamed0", "(Ljava/lang/Module;Ljava/lang/String;)V",
                export_to_all_unnamed>(),
    in_class(known::kBootLoader.name),
    bind_static<"setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", set_unnamed_module>(),
};

}  // namespace

extern constexpr Bindings kModuleBindings = kTable;

}  // namespace tamp
