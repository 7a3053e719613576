#include "runtime/vm/linking/inheritance_checks.h"

#include "runtime/classfile/class_file.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method.h"
#include "runtime/vm/linking/access.h"
#include "runtime/vm/linking/linkage_errors.h"

namespace tamp {
namespace {

constexpr JavaError kIncompatible = JavaError::IncompatibleClassChange;

bool permits(const Class& super, const Class& type) {
  const std::optional<std::vector<int>> permitted = permitted_subclass_indices(super);
  if (!permitted) return true;
  if (&super.module() != &type.module()) return false;
  if (!type.flags.is_public() && !in_same_package(super, type)) return false;
  for (const int index : *permitted)
    if (type.name == super.constants->class_text(index)) return true;
  return false;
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
  if (!permits(super, type)) complaint = "class {} cannot inherit from sealed class {}";
  if (super.flags.is_final()) complaint = "class {} cannot inherit from final class {}";
  if (super.is_interface()) complaint = "class {} has interface {} as super class";
  if (complaint)
    return raise(thread, kIncompatible, fmt::runtime(complaint), type.java_name(), super.java_name());
  return check_supertype_access(thread, type, super);
}

Result<void> check_superinterface(Thread& thread, const Class& type, const Class& interface) {
  if (!permits(interface, type)) {
    return raise(thread, kIncompatible, "class {} cannot {} sealed interface {}", type.java_name(),
                 type.is_interface() ? "extend" : "implement", interface.java_name());
  }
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
