// Finds classes by name, through their loaders, and creates array and primitive classes.
// runtime/vm/linking/defining.cpp turns a class file into a class.
#include "runtime/vm/linking/loading.h"

#include "runtime/base/options.h"
#include "runtime/classfile/names.h"
#include "runtime/classfile/syntax.h"
#include "runtime/heap/unloading.h"
#include "runtime/meta/class_builder.h"
#include "runtime/meta/class_loader.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/class_log.h"
#include "runtime/vm/linking/defining.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/mirrors.h"
#include "runtime/vm/linking/resolution/loader_constraints.h"

namespace tamp {
namespace {

constinit SpinLock loader_list_lock;

Class* primitive_classes['Z' - 'A' + 1];  // by descriptor letter
Class* array_interfaces[2];

Class*& primitive_class_slot(Type type) { return primitive_classes[static_cast<char>(type) - 'A']; }

Result<Class*> try_load_array_class(Thread& thread, ClassLoader& initiating, std::string_view name) {
  if (!is_field_descriptor(name)) return nullptr;
  const size_t dimensions = name.find_first_not_of('[');
  const std::string_view element = name.substr(dimensions);
  Class* type = element[0] == 'L'
                    ? TRY(try_load_class(thread, initiating, HeldSymbols().hold(class_name_in(element))))
                    : &primitive_class(type_of(element[0]));
  for (size_t i = 0; type && i < dimensions; i++) type = TRY(array_class_of(thread, *type));
  return type;
}

Result<Class*> load_with_java_loader(Thread& thread, ClassLoader& loader, Symbol name) {
  const LoaderLock lock(thread, loader);
  if (Class* meanwhile = loader.classes.find(name)) return meanwhile;
  Object* mirror = TRY(class_library->load_with(thread, loader, name));
  if (!mirror) return nullptr;
  Class& type = class_of_mirror(*mirror);
  if (type.name != name || type.is_primitive() || type.is_hidden) return nullptr;
  loader.keep_alive(*type.owner);
  return record_class(thread, loader, type);
}

Class* find_loaded_array_class(ClassLoader& initiating, std::string_view name) {
  Class* component = nullptr;
  if (name[1] == '[') {
    component = find_loaded_array_class(initiating, name.substr(1));
  } else if (name[1] != 'L') {
    component = &primitive_class(type_of(name[1]));
  } else {
    component = initiating.classes.find(HeldSymbols().hold(class_name_in(name.substr(1))));
  }
  return component ? component->array_class.load() : nullptr;
}

ClassLoader& new_loader(Object* java_loader) {
  const bool can_unload =
      java_loader && options.unload_classes && !class_library->is_permanent_loader(*java_loader);
  auto& loader = ClassOwner::create<ClassLoader>(can_unload);
  loader.is_loader = true;
  loader.object = java_loader;
  loader.unnamed_module.loader = &loader;
  return loader;
}

}  // namespace

ClassLoader& boot_loader() {
  static ClassLoader& boot = []() -> ClassLoader& {
    ClassLoader& loader = new_loader(nullptr);
    loader.description = Symbol::intern("'bootstrap'");
    loader.is_privileged = true;
    return loader;
  }();
  return boot;
}

ClassLoader& loader_of(Object* java_loader) {
  if (!java_loader) return boot_loader();
  auto& state = java_loader->at<std::atomic<ClassLoader*>>(library_layout.loader_state);
  if (ClassLoader* known = state.load()) return *known;

  const SpinLock::Guard guard(loader_list_lock);
  if (ClassLoader* known = state.load()) return *known;
  ClassLoader& loader = new_loader(java_loader);
  loader.keep_alive(java_loader);
  class_library->prepare_loader(loader);
  state = &loader;
  return loader;
}

Result<void> load_first_classes(Thread& thread) {
  unloading::before_unloading = log_unloading;
  const auto load = [&](std::string_view name) {
    return load_class(thread, boot_loader(), Symbol::intern(name));
  };
  Class* object_class = library_layout.object_class = TRY(load("java/lang/Object"));
  TRY(link_class(thread, *object_class));
  library_layout.class_class = TRY(load("java/lang/Class"));
  array_interfaces[0] = TRY(load("java/lang/Cloneable"));
  array_interfaces[1] = TRY(load("java/io/Serializable"));

  for (const Type type : kPrimitiveTypes) {
    primitive_class_slot(type) = &build_primitive_class(type, *object_class);
    if (type != Type::Void) TRY(array_class_of(thread, primitive_class(type)));
  }
  return {};
}

Result<Class*> try_load_class(Thread& thread, ClassLoader& initiating, Symbol name) {
  if (Class* known = initiating.classes.find(name)) return known;
  if (name.text().starts_with('[')) return try_load_array_class(thread, initiating, name.text());
  if (!initiating.is_boot()) return load_with_java_loader(thread, initiating, name);
  const BootClassFile file = TRY(class_library->find_boot_class(thread, name));
  if (file.source.empty()) return nullptr;
  return define_boot_class(thread, name, file);
}

Result<Class*> load_class(Thread& thread, ClassLoader& initiating, Symbol name) {
  const Result<Class*> loaded = try_load_class(thread, initiating, name);
  if (loaded.value()) return loaded;
  if (!loaded.ok() && !is_pending(thread, "java/lang/ClassNotFoundException")) return Thrown{};
  return raise_with_cause(thread, JavaError::NoClassDefFound, name.text(), thread.take_exception());
}

Class* find_loaded_class(ClassLoader& initiating, Symbol name) {
  if (!name.text().starts_with('[')) return initiating.classes.find(name);
  return is_field_descriptor(name.text()) ? find_loaded_array_class(initiating, name.text()) : nullptr;
}

Result<void> check_package_access(Thread& thread, ClassLoader& initiating, const Class& type,
                                  Object* domain) {
  const Class& element = type.innermost_element();
  if (!domain || initiating.is_boot() || element.is_primitive()) return {};
  return class_library->check_package_access(thread, initiating, element, *domain);
}

Result<Class*> load_class_for(Thread& thread, const Class& from, Symbol name) {
  Class* type = TRY(load_class(thread, *from.loader, name));
  TRY(check_package_access(thread, *from.loader, *type, from.protection_domain));
  return type;
}

Result<Class*> load_descriptor_class(Thread& thread, const Class& from, std::string_view descriptor) {
  if (type_of(descriptor[0]) != Type::Reference) return &primitive_class(type_of(descriptor[0]));
  return load_class_for(thread, from,
                        HeldSymbols().hold(descriptor[0] == 'L' ? class_name_in(descriptor) : descriptor));
}

Result<Class*> array_class_of(Thread& thread, Class& component) {
  if (Class* known = component.array_class.load(std::memory_order_acquire)) return known;
  Class* parent = display_parent(component);
  parent = parent ? TRY(array_class_of(thread, *parent)) : library_layout.object_class;
  Class& array = build_array_class(component, *parent, array_interfaces);
  TRY(create_mirror(thread, array));
  Class* earlier = nullptr;
  return component.array_class.compare_exchange_strong(earlier, &array) ? &array : earlier;
}

Class& primitive_class(Type type) { return *primitive_class_slot(type); }

Class& primitive_array_class(Type element_type) { return *primitive_class(element_type).array_class; }

}  // namespace tamp
