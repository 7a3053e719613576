// JVMTI's functions that list and describe classes.

#include <algorithm>

#include "runtime/meta/attributes.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/meta/loaded_classes.h"
#include "runtime/tooling/jvmti/functions.h"

namespace tamp::jvmti {
namespace {

Status give_classes(Call call, jint& count, jclass*& list, std::span<Class* const> classes) {
  return give_list(count, list, classes, [&](const Class* type) { return call.local(*type); });
}

class ClassList {
 public:
  ClassList() {
    for (const Type type : kPrimitiveTypes) add(primitive_class(type).array_class);
  }

  // With its arrays.
  void add(Class* type) {
    for (; type != nullptr; type = type->array_class) classes.push_back(type);
  }

  std::vector<Class*> classes;
};

Status get_loaded_classes(Call call, jint& count, jclass*& list) {
  ClassList all;
  for_each_class([&](Class& type) { all.add(&type); });
  return give_classes(call, count, list, all.classes);
}

Status get_classes_of_loader(Call call, Object* loader, jint& count, jclass*& list) {
  ClassList all;
  loader_of(loader).classes.for_each([&](Class& type) { all.add(&type); });
  return give_classes(call, count, list, all.classes);
}

Status get_signature(Call /*call*/, Class& type, char** signature, char** generic) {
  if (signature != nullptr) *signature = give_text(type.descriptor());
  if (generic != nullptr) *generic = give_text(generic_signature(type.newest()));
  return kOk;
}

Status get_status(Call /*call*/, Class& type, jint& status) {
  status = type.is_array()       ? JVMTI_CLASS_STATUS_ARRAY
           : type.is_primitive() ? JVMTI_CLASS_STATUS_PRIMITIVE
                                 : 0;
  if (status != 0) return kOk;
  if (type.is_linked()) status |= JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED;
  if (type.is_initialized()) status |= JVMTI_CLASS_STATUS_INITIALIZED;
  if (type.state == ClassState::Failed) status |= JVMTI_CLASS_STATUS_ERROR;
  return kOk;
}

Status get_source_file(Call /*call*/, Class& type, char*& name) {
  name = give_text(type.newest().source_file);
  return name != nullptr ? kOk : JVMTI_ERROR_ABSENT_INFORMATION;
}

Status get_debug_extension(Call /*call*/, Class& type, char*& text) {
  const std::optional<Bytes> body = find_attribute(type.newest(), "SourceDebugExtension");
  if (!body) return JVMTI_ERROR_ABSENT_INFORMATION;
  text = give_text(std::string_view(reinterpret_cast<const char*>(body->data()), body->size()));
  return kOk;
}

Status get_modifiers(Call /*call*/, Class& type, jint& bits) {
  bits = modifiers(type).bits | (type.flags.bits & AccessFlags::kSuper);
  return kOk;
}

Status check_prepared(const Class& type) { return type.is_linked() ? kOk : JVMTI_ERROR_CLASS_NOT_PREPARED; }

Status get_methods(Call /*call*/, Class& type, jint& count, jmethodID*& list) {
  TRY_STATUS(check_prepared(type));
  return give_list(count, list, type.newest().methods, id_of);
}

Status get_fields(Call /*call*/, Class& type, jint& count, jfieldID*& list) {
  TRY_STATUS(check_prepared(type));
  const std::span declared = type.fields.first(
      std::ranges::count(type.fields, false, [](const Field& field) { return field.is_injected; }));
  return give_list(count, list, declared, [](Field& field) { return reinterpret_cast<jfieldID>(&field); });
}

Status get_interfaces(Call call, Class& type, jint& count, jclass*& list) {
  TRY_STATUS(check_prepared(type));
  return give_classes(call, count, list, type.is_array() ? std::span<Class*>() : type.interfaces);
}

Status get_version(Call /*call*/, Class& type, jint& minor, jint& major) {
  minor = type.newest().minor_version;
  major = type.newest().major_version;
  return type.constants != nullptr ? kOk : JVMTI_ERROR_ABSENT_INFORMATION;
}

Status get_constant_pool(Call /*call*/, Class& type, jint& count, jint& byte_count, unsigned char*& bytes) {
  const ConstantPool* pool = type.newest().constants;
  if (pool == nullptr) return JVMTI_ERROR_ABSENT_INFORMATION;
  std::string entries;
  for (count = 0; count < pool->size(); count++) entries += pool->entry(count);
  return give_list(byte_count, bytes, entries, std::identity());
}

template <bool (Class::*kTest)() const>
Status test_class(Call /*call*/, Class& type, jboolean& answer) {
  answer = (type.*kTest)();
  return kOk;
}

Status get_loader(Call call, Class& type, jobject& loader) {
  loader = call.local(type.loader->object);
  return kOk;
}

}  // namespace

void add_class_functions(FunctionTable& table) {
  using enum Capability;
  jvmtiInterface_1_& named = table.named;
  named.GetLoadedClasses = when_live<get_loaded_classes>;
  named.GetClassLoaderClasses = when_live<get_classes_of_loader>;
  named.GetClassSignature = from_start<get_signature>;
  named.GetClassStatus = from_start<get_status>;
  named.GetSourceFileName = from_start<get_source_file, GetSourceFileName>;
  named.GetSourceDebugExtension = from_start<get_debug_extension, GetSourceDebugExtension>;
  named.GetClassModifiers = from_start<get_modifiers>;
  named.GetClassMethods = from_start<get_methods>;
  named.GetClassFields = from_start<get_fields>;
  named.GetImplementedInterfaces = from_start<get_interfaces>;
  named.GetClassVersionNumbers = from_start<get_version>;
  named.GetConstantPool = from_start<get_constant_pool, GetConstantPool>;
  named.IsInterface = from_start<test_class<&Class::is_interface>>;
  named.IsArrayClass = from_start<test_class<&Class::is_array>>;
  named.GetClassLoader = from_start<get_loader>;
}

}  // namespace tamp::jvmti
