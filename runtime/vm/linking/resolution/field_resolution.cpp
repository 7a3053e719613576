// Resolves field references (JVMS 5.4.3.2). An entry points to its Field; what depends on the instruction is
// checked each time, since instructions of different kinds may share the entry.
#include "runtime/base/java_version.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/names.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/lookup.h"
#include "runtime/meta/method.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/resolution/access.h"
#include "runtime/vm/linking/resolution/loader_constraints.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

bool suits(const Field& field, Op op) {
  return field.flags.is_static() == (op == Op::getstatic || op == Op::putstatic);
}

std::string_view initializer_of(const Field& field) {
  return field.flags.is_static() ? "<clinit>" : "<init>";
}

bool may_execute(const Method& from, const Field& field, Op op) {
  if (!field.flags.is_final() || op == Op::getfield || op == Op::getstatic) return true;
  if (from.holder != field.holder) return false;
  return from.holder->major_version < class_version::kJava9 || from.name == initializer_of(field);
}

Thrown throw_wrong_kind(Thread& thread, const Class& named, const Field& field) {
  return raise(thread, JavaError::IncompatibleClassChange, "Expected {} field {}.{}",
               field.flags.is_static() ? "non-static" : "static", named.java_name(), field.name.text());
}

Thrown throw_final_update(Thread& thread, const Method& from, const Class& named, const Field& field) {
  const std::string culprit =
      from.holder != field.holder
          ? fmt::format("class ({}) than the field's declaring class", from.holder->java_name())
          : fmt::format("method ({}) than the initializer method {} ", from.name.text(),
                        initializer_of(field));
  return raise(
      thread, JavaError::IllegalAccess, "Update to {} final field {}.{} attempted from a different {}",
      field.flags.is_static() ? "static" : "non-static", named.java_name(), field.name.text(), culprit);
}

Result<void> constrain_field(Thread& thread, const Class& from, const Field& field) {
  const Class& holder = *field.holder;
  const std::string_view disputed = constrain_loaders(*from.loader, *holder.loader, field.descriptor.text());
  if (disputed.empty()) return {};
  return raise(thread, JavaError::Linkage,
               "loader constraint violation: when resolving field \"{0}\" of type {1}, the class loader {2} "
               "of the current class, {3}, and the class loader {4} for the field's defining {5}, {6}, have "
               "different Class objects for type {1} ({7}; {8})",
               field.name.text(), with_dots(disputed), from.loader->description.text(), from.java_name(),
               holder.loader->description.text(), holder.kind_name(), holder.java_name(),
               describe_origin_and_parent(from), describe_origin_and_parent(holder));
}

Result<Field*> find_field(Thread& thread, const MemberReference& reference) {
  Field* field = lookup_field(*reference.named_class, reference.name, reference.descriptor);
  if (!field && java_version == 17) return thread.raise(JavaError::NoSuchField, reference.name.text());
  if (!field) {
    return raise(thread, JavaError::NoSuchField, "Class {} does not have member field '{} {}'",
                 reference.named_class->java_name(), java_type_name(reference.descriptor.text()),
                 reference.name.text());
  }
  if (!reference.accessor) return field;
  if (reference.checks_access)
    TRY(check_field_access(thread, *reference.accessor, *reference.named_class, *field));
  if (reference.constrains_loaders) TRY(constrain_field(thread, *reference.accessor, *field));
  return field;
}

}  // namespace

Field* resolved_field(const Method& from, const Bytecode& access) {
  auto* field = from.constants().resolved<Field>(access.operand);
  return field && suits(*field, access.op) && may_execute(from, *field, access.op) ? field : nullptr;
}

Result<Field*> resolve_field(Thread& thread, Method& from, const Bytecode& access) {
  if (Field* known = resolved_field(from, access)) return known;
  const ConstantPool& constants = from.constants();
  const int index = access.operand;
  Class* named = TRY(resolve_class(thread, from.version(), constants.member_class_index(index)));
  const MemberReference reference = {named, constants.member_name(index), constants.member_descriptor(index),
                                     from.holder};
  Field* field = constants.publish(index, TRY(resolve_field(thread, reference, access.op)));
  if (!may_execute(from, *field, access.op)) return throw_final_update(thread, from, *named, *field);
  return field;
}

Result<Field*> resolve_field(Thread& thread, const MemberReference& reference, Op op) {
  Field* field = TRY(find_field(thread, reference));
  if (!suits(*field, op)) return throw_wrong_kind(thread, *reference.named_class, *field);
  return field;
}

}  // namespace tamp
