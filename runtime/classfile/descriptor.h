// Reads well-formed field and method descriptors (JVMS 4.3).
#pragma once

#include <string_view>

#include "runtime/base/java_types.h"

namespace tamp {

// The field descriptor at the start of `text`: "[I" for "[IJ)V".
constexpr std::string_view first_field_descriptor(std::string_view text) {
  const size_t letter = text.find_first_not_of('[');
  return text.substr(0, (text[letter] == 'L' ? text.find(';', letter) : letter) + 1);
}

// Iterates over the parameters of a method descriptor, as field descriptors.
class Parameters {
 public:
  struct End {};
  struct Iterator {
    std::string_view rest;
    constexpr std::string_view operator*() const { return first_field_descriptor(rest); }
    constexpr void operator++() { rest.remove_prefix((**this).size()); }
    constexpr bool operator==(End /*unused*/) const { return rest.front() == ')'; }
  };

  explicit constexpr Parameters(std::string_view method_descriptor) : rest_(method_descriptor.substr(1)) {}
  constexpr Iterator begin() const { return {rest_}; }
  static constexpr End end() { return {}; }

 private:
  std::string_view rest_;
};

constexpr std::string_view return_descriptor(std::string_view method_descriptor) {
  auto parameter = Parameters(method_descriptor).begin();  // a class name may hold `)`
  while (parameter != Parameters::end()) ++parameter;
  return parameter.rest.substr(1);
}

constexpr Type return_type(std::string_view method_descriptor) {
  return type_of(return_descriptor(method_descriptor).front());
}

// Without the receiver.
constexpr int parameter_slots(std::string_view method_descriptor) {
  int slots = 0;
  for (const std::string_view parameter : Parameters(method_descriptor))
    slots += slot_count(type_of(parameter[0]));
  return slots;
}

}  // namespace tamp
