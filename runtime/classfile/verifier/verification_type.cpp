#include "runtime/classfile/verifier/verification_type.h"

#include <fmt/core.h>

#include "runtime/classfile/names.h"
#include "runtime/classfile/verifier/type_checker.h"

namespace tamp {

VerificationType VerificationType::of_letter(char descriptor_letter) {
  switch (descriptor_letter) {
    case 'J': return Long;
    case 'F': return Float;
    case 'D': return Double;
    default: return Integer;
  }
}

VerificationType VerificationType::of(std::string_view field_descriptor) {
  switch (field_descriptor[0]) {
    case 'L': return named(class_name_in(field_descriptor));
    case '[': return named(field_descriptor);
    default: return of_letter(field_descriptor[0]);
  }
}

Result<bool> VerificationType::is_class_assignable_to(VerificationType target,
                                                      ClassHierarchy& hierarchy) const {
  const Symbol wanted = target.name();
  if (wanted == "java/lang/Object") return true;
  if (target.is_array()) {
    const bool hold_references =
        is_array() && element_type() == Type::Reference && target.element_type() == Type::Reference;
    return hold_references ? component().is_assignable_to(target.component(), hierarchy) : false;
  }
  if (is_array()) return wanted == "java/lang/Cloneable" || wanted == "java/io/Serializable";
  if (TRY(hierarchy.is_interface(wanted))) return true;
  return hierarchy.is_subclass(name(), wanted);
}

std::string VerificationType::to_string() const {
  switch (sort_) {
    case Top: return "top";
    case Integer: return "integer";
    case Float: return "float";
    case Double: return "double";
    case Long: return "long";
    case Null: return "null";
    case UninitializedThis: return "uninitializedThis";
    case Named: return fmt::format("'{}'", name().text());
    case Uninitialized: return fmt::format("uninitialized {}", new_bci());
    case SecondHalf: break;
  }
  return "second half";
}

}  // namespace tamp
