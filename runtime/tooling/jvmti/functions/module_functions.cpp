// JVMTI's functions for modules. The class library makes the changes.

#include "runtime/classlib/known.h"
#include "runtime/meta/class_loader.h"
#include "runtime/tooling/jvmti/functions.h"
#include "runtime/vm/execution/strings.h"

namespace tamp::jvmti {
namespace {

#define MODULE "Ljava/lang/Module;"
constexpr KnownClass kModules = {"jdk/internal/module/Modules"};
constexpr KnownMethod kAddReads = {kModules, "addReads", "(" MODULE MODULE ")V"};
constexpr KnownMethod kAddExports = {kModules, "addExports", "(" MODULE "Ljava/lang/String;" MODULE ")V"};
constexpr KnownMethod kAddOpens = {kModules, "addOpens", "(" MODULE "Ljava/lang/String;" MODULE ")V"};
constexpr KnownMethod kAddUses = {kModules, "addUses", "(" MODULE "Ljava/lang/Class;)V"};
constexpr KnownMethod kAddProvides = {kModules, "addProvides",
                                      "(" MODULE "Ljava/lang/Class;Ljava/lang/Class;)V"};
#undef MODULE

Status check_module(const Object* module) {
  if (module == nullptr) return JVMTI_ERROR_NULL_POINTER;
  return known::kModule.has_instance(module) ? kOk : JVMTI_ERROR_INVALID_MODULE;
}

Status get_all_modules(Call call, jint& count, jobject*& list) {
  std::vector<Object*> modules;
  for (const ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next) {
    if (!owner->is_loader) continue;
    const auto& loader = static_cast<const ClassLoader&>(*owner);
    loader.named_modules.for_each([&](const Module& module) { modules.push_back(module.object); });
    modules.push_back(loader.unnamed_module.object);
  }
  std::erase(modules, nullptr);
  return give_objects(call, count, list, modules);
}

Status get_named_module(Call call, Object* loader, std::string_view package_name, jobject& module) {
  if (loader != nullptr && !known::kClassLoader.has_instance(loader)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const Symbol name = Symbol::find(package_name);
  const Package* package = name ? loader_of(loader).packages.find(name) : nullptr;
  module = call.local(package != nullptr && package->module->is_named() ? package->module->object : nullptr);
  return kOk;
}

Status add_reads(Call call, Object* module, Object* other) {
  TRY_STATUS(check_module(module));
  TRY_STATUS(check_module(other));
  return call.status_of(kAddReads.call(call.thread, module, other));
}

template <const KnownMethod& kAdd>
Status share_package(Call call, Object* module, std::string_view package, Object* other) {
  TRY_STATUS(check_module(module));
  TRY_STATUS(check_module(other));
  const Result<Object*> name = new_string(call.thread, package);
  TRY_STATUS(call.status_of(name, JVMTI_ERROR_OUT_OF_MEMORY));
  return call.status_of(kAdd.call(call.thread, module, name.value(), other), JVMTI_ERROR_ILLEGAL_ARGUMENT);
}

Status add_uses(Call call, Object* module, Class& service) {
  TRY_STATUS(check_module(module));
  return call.status_of(kAddUses.call(call.thread, module, service.mirror));
}

Status add_provides(Call call, Object* module, Class& service, Class& provider) {
  TRY_STATUS(check_module(module));
  return call.status_of(kAddProvides.call(call.thread, module, service.mirror, provider.mirror));
}

Status is_modifiable(Call /*call*/, Object* module, jboolean& answer) {
  answer = true;
  return check_module(module);
}

}  // namespace

void add_module_functions(FunctionTable& table) {
  jvmtiInterface_1_& named = table.named;
  named.GetAllModules = when_live<get_all_modules>;
  named.GetNamedModule = when_live<get_named_module>;
  named.AddModuleReads = when_live<add_reads>;
  named.AddModuleExports = when_live<share_package<kAddExports>>;
  named.AddModuleOpens = when_live<share_package<kAddOpens>>;
  named.AddModuleUses = when_live<add_uses>;
  named.AddModuleProvides = when_live<add_provides>;
  named.IsModifiableModule = when_live<is_modifiable>;
}

}  // namespace tamp::jvmti
