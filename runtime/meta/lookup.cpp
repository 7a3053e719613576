#include "runtime/meta/lookup.h"

#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace {

Method* lookup_in_interface(const Class& interface, Symbol name, Symbol descriptor) {
  if (Method* declared = interface.find_method(name, descriptor)) return declared;
  Method* of_object = interface.super->find_method(name, descriptor);
  return of_object && of_object->flags.is_public() && !of_object->flags.is_static() ? of_object : nullptr;
}

bool has_field(const Class& interface, Symbol name, Symbol descriptor) {
  for (const Class* extended : interface.all_interfaces)
    if (extended->find_field(name, descriptor)) return true;
  return interface.find_field(name, descriptor) != nullptr;
}

// Looking ahead keeps the search from trying every path through a lattice of interfaces.
const Class* next_to_search(const Class& holder, Symbol name, Symbol descriptor) {
  for (const Class* interface : holder.interfaces)
    if (has_field(*interface, name, descriptor)) return interface;
  return holder.super;
}

}  // namespace

Field* lookup_field(const Class& type, Symbol name, Symbol descriptor) {
  for (const Class* holder = &type; holder; holder = next_to_search(*holder, name, descriptor))
    if (Field* field = holder->find_field(name, descriptor)) return field;
  return nullptr;
}

Method* lookup_in_superclasses(const Class& type, Symbol name, Symbol descriptor) {
  for (const Class* holder = &type; holder; holder = holder->super)
    if (Method* method = holder->find_method(name, descriptor)) return method;
  return nullptr;
}

Method* lookup_method(const Class& type, Symbol name, Symbol descriptor) {
  Method* method = type.is_interface() ? lookup_in_interface(type, name, descriptor)
                                       : lookup_in_superclasses(type, name, descriptor);
  if (method) return method;
  const std::vector<Method*> candidates = most_specific_methods(type, name, descriptor);
  for (Method* candidate : candidates)
    if (!candidate->flags.is_abstract()) return candidate;
  return candidates.empty() ? nullptr : candidates.front();
}

std::vector<Method*> most_specific_methods(const Class& type, Symbol name, Symbol descriptor) {
  std::vector<Method*> found;
  // An interface comes after those that it extends, so a later method may hide an earlier one but not the
  // reverse.
  for (const Class* interface : type.all_interfaces) {
    Method* method = interface->find_method(name, descriptor);
    if (!method || method->flags.is_private() || method->flags.is_static()) continue;
    std::erase_if(found, [&](const Method* earlier) { return interface->is_subtype_of(*earlier->holder); });
    found.push_back(method);
  }
  return found;
}

}  // namespace tamp
