#include "runtime/vm/linking/resolution/loader_constraints.h"

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/linking/linkage_errors.h"

namespace tamp {

// One loader's obligation about one name. Loaders that must agree form a tree, whose root holds the answer.
struct LoaderConstraint {
  LoaderConstraint* parent = nullptr;
  std::atomic<Class*> required = nullptr;  // null until one of the loaders has a class

  LoaderConstraint& root() {
    LoaderConstraint* top = this;
    while (top->parent) top = top->parent;
    if (parent) parent = top;
    return *top;
  }
};

namespace {

constinit SpinLock records_lock;

// Once a class is unloaded, no loader is left that has it.
void require(LoaderConstraint& root, Class* type) {
  root.required = type;
  link_weakly(&root, type, [](void* site) { static_cast<LoaderConstraint*>(site)->required = nullptr; });
}

LoaderConstraint& constraint_on(ClassLoader& loader, Symbol name) {
  if (LoaderConstraint* known = loader.constraints.find(name)) return known->root();
  auto* constraint = loader.metadata.create<LoaderConstraint>();
  require(*constraint, loader.classes.find(name));
  loader.constraints.insert(loader.metadata, loader.intern(name.text()), constraint);
  return *constraint;
}

// A node keeps its parent, so the one that is likely to live longer becomes the root.
LoaderConstraint& merge(LoaderConstraint& one, LoaderConstraint& other) {
  ClassOwner* owner = ClassOwner::of(&one);
  ClassOwner* other_owner = ClassOwner::of(&other);
  if (other_owner && (!owner || owner->birth < other_owner->birth)) return merge(other, one);
  if (other_owner) owner->keep_alive(*other_owner);
  one.parent = &other;
  return other;
}

bool constrain_name(ClassLoader& first, ClassLoader& second, Symbol name) {
  const Class* loaded = first.classes.find(name);
  if (loaded && loaded == second.classes.find(name)) return true;

  const SpinLock::Guard guard(records_lock);
  LoaderConstraint& one = constraint_on(first, name);
  LoaderConstraint& other = constraint_on(second, name);
  if (&one == &other) return true;
  Class* required = one.required;
  Class* other_required = other.required;
  if (required && other_required && required != other_required) return false;
  LoaderConstraint& root = merge(one, other);
  if (!root.required) require(root, required ? required : other_required);
  return true;
}

// Gives the name of the class or array type if the loaders disagree.
std::string_view constrain_type(ClassLoader& first, ClassLoader& second, std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  if (descriptor[dimensions] != 'L') return {};
  const std::string_view name = class_name_in(descriptor.substr(dimensions));
  // Only the JDK's own loaders may define classes in java.*, so there is one for each name.
  if (name.starts_with("java/") || constrain_name(first, second, HeldSymbols().hold(name))) return {};
  return dimensions > 0 ? descriptor : name;
}

// Gives the class that a constraint requires in place of `type`, or null.
Class* accept_class(ClassLoader& loader, Class& type) {
  LoaderConstraint* constraint = loader.constraints.find(type.name);
  if (!constraint) return nullptr;
  Class* required = constraint->root().required;
  if (!required) require(constraint->root(), &type);
  return required == &type ? nullptr : required;
}

Thrown throw_violation(Thread& thread, const ClassLoader& loader, const Class& type, const Class& rival) {
  return raise(
      thread, JavaError::Linkage,
      "loader constraint violation: loader {} wants to load {} {}. A different {} with the same name was "
      "previously loaded by {}. ({})",
      loader.description.text(), type.kind_name(), type.java_name(), rival.kind_name(),
      rival.loader->description.text(), describe_origin_and_parent(rival));
}

}  // namespace

Result<Class*> record_class(Thread& thread, ClassLoader& loader, Class& type,
                            const std::function<void()>& before_recording) {
  const Class* rival = nullptr;
  {
    const SpinLock::Guard guard(records_lock);
    if (Class* earlier = loader.classes.find(type.name)) return earlier;
    rival = accept_class(loader, type);
    if (!rival) {
      if (before_recording) before_recording();
      loader.classes.insert(loader.metadata, type.name, &type);
      return &type;
    }
  }
  return throw_violation(thread, loader, type, *rival);
}

Result<void> check_no_rival(Thread& thread, const Class& type) {
  const Class* rival = nullptr;
  {
    const SpinLock::Guard guard(records_lock);
    if (LoaderConstraint* constraint = type.loader->constraints.find(type.name))
      rival = constraint->root().required;
  }
  // The loader's own class has won a race, which `record_class` reports.
  if (!rival || rival->loader == type.loader) return {};
  return throw_violation(thread, *type.loader, type, *rival);
}

std::string_view constrain_loaders(ClassLoader& first, ClassLoader& second, std::string_view descriptor) {
  if (&first == &second) return {};
  if (!descriptor.starts_with('(')) return constrain_type(first, second, descriptor);
  for (const std::string_view parameter : Parameters(descriptor))
    if (const std::string_view disputed = constrain_type(first, second, parameter); !disputed.empty())
      return disputed;
  return constrain_type(first, second, return_descriptor(descriptor));
}

std::string describe_origin_and_parent(const Class& type) {
  const Symbol parent = type.loader->parent_description;
  return describe_origin(type) + (parent ? fmt::format(", parent loader {}", parent.text()) : "");
}

}  // namespace tamp
