// Walks over all that is loaded. The caller is inside Java, and comes to no safepoint meanwhile.
#pragma once

#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/method.h"

namespace tamp {

template <typename Visit>
void for_each_class_and_version(Visit visit) {
  for (const ClassOwner* owner = newest_owner; owner != nullptr; owner = owner->next) {
    for (Class* type = owner->last_defined; type != nullptr; type = type->next_in_owner) visit(*type);
  }
}

// Classes and interfaces, but no arrays.
template <typename Visit>
void for_each_class(Visit visit) {
  for_each_class_and_version([&](Class& type) {
    if (type.redefined == nullptr) visit(type);
  });
}

// With those that have been superseded.
template <typename Visit>
void for_each_method(Visit visit) {
  for_each_class_and_version([&](const Class& type) {
    for (const std::span<Method> methods : {type.methods, type.constructor_copies})
      for (Method& method : methods) visit(method);
  });
}

}  // namespace tamp
