#include "runtime/meta/class.h"

#include <fmt/core.h>

#include <bit>

#include "runtime/classfile/names.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/object/layout.h"

namespace tamp {
namespace {

// The symbols' addresses serve as their hashes, which saves reading them.
size_t hash_of(Symbol name, Symbol descriptor) {
  const uint64_t both =
      reinterpret_cast<uintptr_t>(name.entry()) << 29 ^ reinterpret_cast<uintptr_t>(descriptor.entry());
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return both * kGoldenRatio >> 44;
}

// A hidden class is named "Name+0x...", and shows another letter in place of the plus sign.
std::string with_suffix_mark(std::string name, const Class& type, char mark) {
  if (type.innermost_element().is_hidden) name[name.rfind('+')] = mark;
  return name;
}

// The versions of the JDK's own modules go without saying.
std::string versioned_description(const Module& module) {
  if (!module.is_named()) return "unnamed module";
  const bool is_part_of_jdk = module.location && module.location.text().starts_with("jrt:/j");
  if (!module.version || is_part_of_jdk || module.loader->is_boot()) return module.description();
  return fmt::format("{}@{}", module.description(), module.version.text());
}

}  // namespace

void Class::index_methods() {
  method_slots = owner->metadata.create_array<uint16_t>(std::bit_ceil(2 * methods.size() + 1));
  const size_t mask = method_slots.size() - 1;
  for (size_t i = 0; i < methods.size(); i++) {
    size_t slot = hash_of(methods[i].name, methods[i].descriptor);
    while (method_slots[slot & mask] != 0) slot++;
    method_slots[slot & mask] = i + 1;
  }
}

Method* Class::find_method(Symbol method_name, Symbol descriptor) const {
  if (method_slots.empty()) return nullptr;
  for (size_t slot = hash_of(method_name, descriptor);; slot++) {
    const size_t number = method_slots[slot & (method_slots.size() - 1)];
    if (number == 0) return nullptr;
    Method& method = methods[number - 1];
    if (method.name == method_name && method.descriptor == descriptor) return &method;
  }
}

Method* Class::find_method(Symbol method_name) const {
  for (Method& method : methods)
    if (method.name == method_name) return &method;
  return nullptr;
}

Field* Class::find_field(Symbol field_name, Symbol descriptor) const {
  for (Field& field : fields)
    if (field.name == field_name && field.descriptor == descriptor && !field.is_injected) return &field;
  return nullptr;
}

Field* Class::find_field(Symbol field_name) const {
  for (Field& field : fields)
    if (field.name == field_name) return &field;
  return nullptr;
}

bool Class::is_subtype_outside_display(const Class& target) const {
  if (target.is_array()) return is_array() && component->is_subtype_of(*target.component);
  for (const Class* ancestor = this; ancestor; ancestor = ancestor->super)
    if (ancestor == &target) return true;
  return false;
}

Module& Class::module() const { return *package->module; }

std::string Class::java_name() const { return with_suffix_mark(with_dots(name.text()), *this, '/'); }

std::string Class::descriptor() const {
  if (is_primitive()) return {static_cast<char>(type)};
  return with_suffix_mark(is_array() ? std::string(name.text()) : fmt::format("L{};", name.text()), *this,
                          '.');
}

std::string_view Class::kind_name() const {
  if (is_interface()) return "interface";
  return flags.is_abstract() ? "abstract class" : "class";
}

std::string describe_origin(const Class& type) {
  return fmt::format("{} is in {} of loader {}", type.java_name(), versioned_description(type.module()),
                     type.loader->description.text());
}

std::string describe_origins(const Class& first, const Class& second) {
  if (&first.module() != &second.module()) return describe_origin(first) + "; " + describe_origin(second);
  return fmt::format("{} and {} are in {} of loader {}", first.java_name(), second.java_name(),
                     first.module().is_named() ? first.module().description() : "unnamed module",
                     first.loader->description.text());
}

}  // namespace tamp
