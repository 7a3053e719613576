#include "runtime/vm/linking/redefinition/redefinition.h"

#include <algorithm>

#include "runtime/base/options.h"
#include "runtime/classfile/format_check.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/vm/execution/finalization.h"
#include "runtime/vm/execution/outdated_code.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/linking/defining.h"
#include "runtime/vm/linking/linkage_errors.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/redefinition/annotation_constants.h"
#include "runtime/vm/linking/redefinition/version_comparison.h"
#include "runtime/vm/linking/verification.h"
#include "runtime/vm/threads/safepoints.h"

namespace tamp {
namespace {

// --- Preparing a version, which changes nothing ---

Objection check_bytes(const Redefinition& request) {
  const std::optional<FormatError> error = check_format(
      request.bytes, {.expected_name = request.type->name.text(), .allows_preview = options.enable_preview});
  if (!error) return Objection::None;
  switch (error->kind) {
    case FormatError::Kind::Malformed: return Objection::Malformed;
    case FormatError::Kind::Version: return Objection::UnsupportedVersion;
    case FormatError::Kind::WrongClass: break;
  }
  return Objection::WrongName;
}

Objection objection_from_exception(Thread& thread) {
  const Objection objection = is_pending(thread, "java/lang/OutOfMemoryError") ? Objection::OutOfMemory
                              : is_pending(thread, "java/lang/ClassFormatError")
                                  ? Objection::Malformed
                                  : Objection::FailsVerification;
  thread.take_exception();
  return objection;
}

// Even a class of the boot loader is verified, since these bytes are not the JDK's.
Objection prepare_version(Thread& thread, const Redefinition& request, RootVector<Class*>& versions) {
  Class& type = *request.type;
  if (const Objection objection = check_bytes(request); objection != Objection::None) return objection;
  const Objection difference = compare_outlines(type.file, request.bytes);
  if (difference == Objection::HierarchyChanged || difference == Objection::ModifiersChanged)
    return difference;
  if (!link_class(thread, type).ok()) return objection_from_exception(thread);
  const Result<Class*> derived = derive_version(thread, type, request.bytes, request.untransformed);
  if (!derived.ok()) return objection_from_exception(thread);
  Class& version = *versions.emplace_back(derived.value());
  if (!have_same_nest_and_components(type, version)) return Objection::AttributeChanged;
  if (difference != Objection::None) return difference;
  const bool is_verified = options.verify && type.super != nullptr && !type.loader->is_for_reflection;
  return !is_verified || verify_class(thread, version).ok() ? Objection::None
                                                            : objection_from_exception(thread);
}

// --- Putting it in place, at a safepoint ---

// What the VM has been told about a method holds for each of its bodies.
void copy_traits(const Method& from, Method& to) {
  to.is_hidden = from.is_hidden;
  to.is_caller_sensitive = from.is_caller_sensitive;
  to.is_lambda_form = from.is_lambda_form;
  to.force_inline = from.force_inline;
  to.dont_inline = from.dont_inline;
  to.may_use_reserved_stack = from.may_use_reserved_stack;
  to.ends_reserved_stack = from.ends_reserved_stack;
  to.changes_current_thread = from.changes_current_thread;
  to.is_finalizing = from.is_finalizing;
  to.intrinsic = from.intrinsic;
}

void replace_method(Method& original, Method& revised, Class& version) {
  const Method& previous = original.newest();
  revised.holder = original.holder;
  Revision& revision = *version.owner->metadata.create<Revision>(version, original, previous.edition());
  revised.revision = &revision;
  if (original.has_body_of_vm) revised.give_up_bytecode();
  if (!have_same_bytecode(previous, revised)) {
    revision.edition++;
    forget_meaning(original);
  }
  copy_traits(original, revised);
  original.replacement = &revised;
  original.entry = Method::uncompiled_entry;
}

void put_in_place(Class& version) {
  Class& type = version.identity();
  for (Method& revised : version.methods)
    replace_method(*type.find_method(revised.name, revised.descriptor), revised, version);
  share_annotation_constants(type, version);
  version.owner->last_defined = &version;
  type.owner->keep_alive(*version.owner);
  if (const Class* previous = std::exchange(type.newest_version, &version))
    type.owner->let_go(*previous->owner);
  revise_finalizing_constructors(type);
}

}  // namespace

bool is_modifiable(const Class& type) { return !type.is_primitive() && !type.is_array() && !type.is_hidden; }

Objection redefine_classes(Thread& thread, std::span<const Redefinition> requests) {
  RootVector<Class*> versions;
  for (const Redefinition& request : requests) {
    if (const Objection objection = prepare_version(thread, request, versions); objection != Objection::None)
      return objection;
  }
  {
    const Safepoint safepoint(thread);
    for (Class* version : versions) put_in_place(*version);
    tiers.interpreter->unlink_calls_to_replaced_methods();
    drop_outdated_code();
  }
  wait_for_outdated_frames(thread);
  return Objection::None;
}

}  // namespace tamp
