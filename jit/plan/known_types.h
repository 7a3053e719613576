// What can be known about classes at compile time.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/meta/class.h"

namespace tamp::jit {

bool has_no_subtypes(const Class& type);
bool is_cloneable(const Class& type);

// The class that a field descriptor names under any loader, if that is loaded and has no subtypes. Otherwise
// null.
Class* exact_class_named_by(std::string_view descriptor);

// What is known about an object, unless it is null.
struct KnownType {
  Class* type = nullptr;  // it is an instance of this; null if nothing is known
  bool is_exact = false;  // and of no subtype

  Class* exact() const { return is_exact ? type : nullptr; }
  // Whether it is an instance of `other`, if this says.
  std::optional<bool> is_instance_of(const Class& other) const;
};

}  // namespace tamp::jit
