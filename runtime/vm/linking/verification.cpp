// Chooses the verifier for a class, and answers the type checker's questions by loading classes.
#include "runtime/vm/linking/verification.h"

#include "runtime/classfile/verifier/type_checker.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/lookup.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/access.h"
#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

class LoadedHierarchy final : public ClassHierarchy {
 public:
  LoadedHierarchy(Thread& thread, Class& type) : thread_(thread), type_(type) {}

  Result<bool> is_interface(Symbol name) override { return TRY(load(name))->is_interface(); }

  Result<bool> is_subclass(Symbol name, Symbol super_name) override {
    const Class* super = TRY(load(super_name));
    return TRY(load(name))->is_subtype_of(*super);
  }

  Result<bool> is_foreign_protected(Symbol named_class, int member_index) override {
    if (!is_superclass_name(named_class)) return false;
    const Class& named = *TRY(load(named_class));
    const Symbol name = type_.constants->member_name(member_index);
    const Symbol descriptor = type_.constants->member_descriptor(member_index);
    return descriptor.text().starts_with('(')
               ? is_foreign_protected(lookup_in_superclasses(named, name, descriptor))
               : is_foreign_protected(lookup_field(named, name, descriptor));
  }

  bool is_direct_superinterface(Symbol name) const override {
    for (const Class* interface : type_.interfaces)
      if (interface->name == name) return true;
    return false;
  }

  bool declares_field(int member_index) const override {
    return type_.find_field(type_.constants->member_name(member_index),
                            type_.constants->member_descriptor(member_index)) != nullptr;
  }

 private:
  Result<Class*> load(Symbol name) {
    return name == type_.name ? &type_.identity() : load_class_for(thread_, type_.identity(), name);
  }

  bool is_superclass_name(Symbol name) const {
    for (const Class* super = type_.super; super; super = super->super)
      if (super->name == name) return true;
    return false;
  }

  template <typename Member>
  bool is_foreign_protected(const Member* member) const {
    return member && member->flags.is_protected() && !in_same_package(type_, *member->holder);
  }

  Thread& thread_;
  Class& type_;
};

Result<std::optional<Rejection>> check_stack_maps(Thread& thread, Class& type) {
  std::vector<MethodToVerify> methods;
  for (const Method& method : type.methods) {
    if (const std::optional<Bytes> code = find_attribute(method, "Code"))
      methods.push_back(
          {method.name.text(), method.descriptor.text(), method.flags.is_static(), CodeAttribute(*code)});
  }
  LoadedHierarchy hierarchy(thread, type);
  return check_types(
      {*type.constants, type.major_version, type.own_index, type.name, type.super->name, hierarchy}, methods);
}

}  // namespace

Result<void> verify_class(Thread& thread, Class& type) {
  if (type.major_version < class_version::kJava6) return class_library->verify_old_class(thread, type);
  const std::optional<Rejection> rejection = TRY(check_stack_maps(thread, type));
  if (!rejection) return {};
  // Only in version 50 are stack maps optional (JVMS 4.10). The first complaint is the more exact one.
  if (type.major_version == class_version::kJava6) {
    if (class_library->verify_old_class(thread, type).ok()) return {};
    thread.take_exception();
  }
  return thread.raise(rejection->is_format_error ? JavaError::ClassFormat : JavaError::Verify,
                      rejection->message);
}

}  // namespace tamp
