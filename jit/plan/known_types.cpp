#include "jit/plan/known_types.h"

#include <algorithm>

#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit {

bool has_no_subtypes(const Class& type) {
  const Class& element = type.innermost_element();
  return element.is_primitive() || element.flags.is_final();
}

bool is_cloneable(const Class& type) {
  return std::ranges::any_of(type.all_interfaces,
                             [](const Class* interface) { return interface->name == "java/lang/Cloneable"; });
}

Class* exact_class_named_by(std::string_view descriptor) {
  if (descriptor.size() == 2 && descriptor.front() == '[')
    return &primitive_array_class(type_of(descriptor.back()));
  if (!descriptor.starts_with("Ljava/lang/") || descriptor == "Ljava/lang/Object;") return nullptr;
  const Symbol name = Symbol::find(descriptor.substr(1, descriptor.size() - 2));
  Class* type = name ? boot_loader().classes.find(name) : nullptr;
  return type != nullptr && type->flags.is_final() ? type : nullptr;
}

std::optional<bool> KnownType::is_instance_of(const Class& other) const {
  if (type != nullptr && type->is_subtype_of(other)) return true;
  if (other.display_depth == 0) return true;  // Object
  if (is_exact) return false;
  return std::nullopt;
}

}  // namespace tamp::jit
