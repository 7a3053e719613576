#include "runtime/vm/linking/mirrors.h"

#include <vector>

#include "runtime/meta/class_loader.h"
#include "runtime/meta/field_layout.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

bool can_create_mirrors = false;

// An array class comes after its component.
std::vector<Class*> boot_classes() {
  std::vector<Class*> classes;
  const auto add_with_arrays = [&](Class* type) {
    for (; type; type = type->array_class) classes.push_back(type);
  };
  for (const Type type : kPrimitiveTypes) add_with_arrays(&primitive_class(type));
  for (Class* type = boot_loader().last_defined; type; type = type->next_in_owner) add_with_arrays(type);
  return classes;
}

void update_module(const Class& type) {
  HeapRef(*type.mirror, library_layout.mirror_module) = type.module().object;
}

}  // namespace

Result<void> create_mirror(Thread& thread, Class& type) {
  Class* class_class = library_layout.class_class;
  if (!class_class) return {};
  lay_out_static_fields(type, *class_class);
  if (!can_create_mirrors) return {};

  Object* mirror = TRY(allocate_mirror(thread, *class_class, type.mirror_size));
  mirror->at<Class*>(library_layout.mirror_class) = &type;
  HeapRef(*mirror, library_layout.mirror_loader) = type.loader->object;
  if (type.component) HeapRef(*mirror, library_layout.mirror_component_type) = type.component->mirror;
  type.owner->keep_alive(mirror);
  type.mirror = mirror;
  update_module(type);
  class_library->prepare_mirror(type);
  return {};
}

Result<void> create_first_mirrors(Thread& thread) {
  TRY(link_class(thread, *library_layout.class_class));
  can_create_mirrors = true;
  for (Class* type : boot_classes()) TRY(create_mirror(thread, *type));
  return {};
}

void update_boot_mirror_modules() {
  for (const Class* type : boot_classes()) update_module(*type);
}

Class& class_of_mirror(Object& mirror) { return *mirror.at<Class*>(library_layout.mirror_class); }

}  // namespace tamp
