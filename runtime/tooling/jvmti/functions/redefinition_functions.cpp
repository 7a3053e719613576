// JVMTI's functions that redefine and retransform classes.

#include <algorithm>

#include "runtime/classlib/known.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/tooling/jvmti/breakpoints.h"
#include "runtime/tooling/jvmti/events.h"
#include "runtime/vm/linking/redefinition/redefinition.h"

namespace tamp::jvmti {
namespace {

// Reflection drops what it has cached about a class when this changes.
constexpr KnownField<jint> kRedefinitionCount = {known::kClass, "classRedefinedCount"};

Status status_for(Objection objection) {
  switch (objection) {
    case Objection::None: return kOk;
    case Objection::Malformed: return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    case Objection::UnsupportedVersion: return JVMTI_ERROR_UNSUPPORTED_VERSION;
    case Objection::WrongName: return JVMTI_ERROR_NAMES_DONT_MATCH;
    case Objection::HierarchyChanged: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    case Objection::ModifiersChanged: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    case Objection::AttributeChanged: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    case Objection::FieldsChanged: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    case Objection::MethodAdded: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    case Objection::MethodDeleted: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    case Objection::MethodModifiersChanged:
      return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
    case Objection::FailsVerification: return JVMTI_ERROR_FAILS_VERIFICATION;
    case Objection::OutOfMemory: return JVMTI_ERROR_OUT_OF_MEMORY;
  }
  UNREACHABLE();
}

// The bytes are a copy, since the agent's may change, and a version's may be unloaded.
struct Change {
  Class* type;
  std::vector<uint8_t> given;
  Transformation transformation;
};

Status add_change(std::vector<Change>& changes, jclass reference, std::optional<Bytes> given) {
  Class* type = as_class(reference);
  if (type == nullptr) return JVMTI_ERROR_INVALID_CLASS;
  if (!is_modifiable(*type)) return JVMTI_ERROR_UNMODIFIABLE_CLASS;
  const Class& newest = type->newest();
  const Bytes bytes =
      given.value_or(newest.untransformed_file.empty() ? newest.file : newest.untransformed_file);
  changes.push_back({type, {bytes.begin(), bytes.end()}});
  return kOk;
}

Status apply(Thread& thread, std::vector<Change>& changes, bool is_retransforming) {
  std::vector<Redefinition> requests;
  for (auto& [type, given, transformation] : changes) {
    const ClassDefinition definition = {
        .bytes = given, .name = type->name, .protection_domain = type->protection_domain};
    transformation = transform_class_file(thread, *type->loader, definition, type, is_retransforming);
    let_module_read_agents(thread, *type);
    requests.push_back({type, transformation.result(given), transformation.to_retransform(given)});
  }
  TRY_STATUS(status_for(redefine_classes(thread, requests)));
  for_each_class([&](const Class& type) {
    if (std::ranges::any_of(changes, [&](const Change& change) { return type.is_subtype_of(*change.type); }))
      kRedefinitionCount(*type.mirror)++;
  });
  for (const Change& change : changes)
    if (change.type->has_breakpoints) with_threads_stopped([&] { clear_breakpoints_in(*change.type); });
  return kOk;
}

Status redefine(Call call, jint count, const jvmtiClassDefinition& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<Change> changes;
  for (const auto& [type, length, bytes] : std::span(&first, count)) {
    if (bytes == nullptr) return JVMTI_ERROR_NULL_POINTER;
    TRY_STATUS(add_change(changes, type, Bytes(bytes, std::max(length, 0))));
  }
  return apply(call.thread, changes, /*is_retransforming=*/false);
}

Status retransform(Call call, jint count, const jclass& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<Change> changes;
  for (jclass type : std::span(&first, count)) TRY_STATUS(add_change(changes, type, std::nullopt));
  return apply(call.thread, changes, /*is_retransforming=*/true);
}

Status is_class_modifiable(Call /*call*/, Class& type, jboolean& answer) {
  answer = is_modifiable(type);
  return kOk;
}

}  // namespace

void add_redefinition_functions(FunctionTable& table) {
  table.named.RedefineClasses = when_live<redefine, Capability::RedefineClasses>;
  table.named.RetransformClasses = when_live<retransform, Capability::RetransformClasses>;
  table.named.IsModifiableClass = from_start<is_class_modifiable>;
}

}  // namespace tamp::jvmti
