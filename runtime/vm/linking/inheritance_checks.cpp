#include "runtime/vm/linking/inheritance_checks.h"

#include "runtime/base/java_version.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/resolution/access.h"

namespace tamp {
namespace {

constexpr JavaError kIncompatible = JavaError::IncompatibleClassChange;

// Empty if `super` is not sealed, or permits `type`.
std::string why_not_permitted(const Class& super, const Class& type) {
  const std::optional<std::vector<int>> permitted = permitted_subclass_indices(super);
  if (!permitted) return "";
  const std::string_view loader = type.loader->description.text(),
                         super_loader = super.loader->description.text();
  if (&super.module() != &type.module()) {
    const auto module = [](const Class& of) {
      return of.module().is_named() ? of.module().name.text() : "unnamed module";
    };
    return fmt::format(
        "Failed same module check: subclass {} is in module '{}' with loader {}, and sealed class {} is in "
        "module '{}' with loader {}",
        type.java_name(), module(type), loader, super.java_name(), module(super), super_loader);
  }
  if (!type.flags.is_public() && !in_same_package(super, type)) {
    return fmt::format(
        "Failed same package check: non-public subclass {} is in package '{}' with classloader {}, and "
        "sealed class {} is in package '{}' with classloader {}",
        type.java_name(), type.package->name.text(), loader, super.java_name(), super.package->name.text(),
        super_loader);
  }
  for (const int index : *permitted)
    if (type.name == super.constants->class_text(index)) return "";
  return fmt::format("Failed listed permitted subclass check: class {} is not a permitted subclass of {}",
                     type.java_name(), super.java_name());
}

Result<void> check_sealing(Thread& thread, const Class& type, const Class& super) {
  const std::string reason = why_not_permitted(super, type);
  if (reason.empty()) return {};
  if (java_version >= 25) return thread.raise(kIncompatible, reason);
  const char* verb = !super.is_interface() ? "inherit from" : type.is_interface() ? "extend" : "implement";
  return raise(thread, kIncompatible, "class {} cannot {} sealed {} {}", type.java_name(), verb,
               super.is_interface() ? "interface" : "class", super.java_name());
}

Result<void> check_supertype_access(Thread& thread, const Class& type, const Class& super) {
  if (can_access_class(type, super)) return {};
  if (super.flags.is_public()) {
    return raise(thread, JavaError::IllegalAccess, "{} check failed: {}",
                 super.is_interface() ? "superinterface" : "superclass access",
                 explain_module_barrier(type, super));
  }
  const char* role = super.is_interface()        ? "superinterface"
                     : super.flags.is_abstract() ? "abstract superclass"
                                                 : "superclass";
  return raise(thread, JavaError::IllegalAccess, "class {} cannot access its {} {} ({})", type.java_name(),
               role, super.java_name(), describe_origins(type, super));
}

Result<void> check_superclass(Thread& thread, const Class& type, const Class& super) {
  const char* complaint = nullptr;
  if (super.flags.is_final()) complaint = "class {} cannot inherit from final class {}";
  if (super.is_interface()) complaint = "class {} has interface {} as super class";
  if (complaint)
    return raise(thread, kIncompatible, fmt::runtime(complaint), type.java_name(), super.java_name());
  TRY(check_sealing(thread, type, super));
  return check_supertype_access(thread, type, super);
}

Result<void> check_superinterface(Thread& thread, const Class& type, const Class& interface) {
  TRY(check_sealing(thread, type, interface));
  return check_supertype_access(thread, type, interface);
}

Result<void> check_overrides_nothing_final(Thread& thread, const Class& type, Symbol name,
                                           Symbol descriptor) {
  for (const Class* super = type.super; super; super = super->super) {
    const Method* inherited = super->find_method(name, descriptor);
    if (inherited && inherited->flags.is_final() && inherited->is_overridable_from(type))
      return raise(thread, kIncompatible, "class {} overrides final method {}", type.java_name(),
                   inherited->qualified_name());
  }
  return {};
}

}  // namespace

Result<void> check_is_interface(Thread& thread, Symbol name, const Class& interface) {
  if (interface.is_interface()) return {};
  return raise(thread, kIncompatible, "class {} can not implement {}, because it is not an interface ({})",
               with_dots(name.text()), interface.java_name(), describe_origin(interface));
}

Result<void> check_inheritance(Thread& thread, const Class& type, const ClassFile& file) {
  if (type.super) TRY(check_superclass(thread, type, *type.super));
  // The specification leaves the order open, and HotSpot complains of the last interface first.
  for (size_t i = type.interfaces.size(); i-- > 0;)
    TRY(check_superinterface(thread, type, *type.interfaces[i]));
  HeldSymbols held;
  for (const MemberInfo method : file.methods) {
    if (method.flags.is_static() || method.flags.is_private()) continue;
    TRY(check_overrides_nothing_final(thread, type, held.hold(file.constants.text(method.name_index)),
                                      held.hold(file.constants.text(method.descriptor_index))));
  }
  return {};
}

}  // namespace tamp
