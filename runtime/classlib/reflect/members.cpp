// Builds the Field, Method, Constructor and RecordComponent objects of a class.
// Invariant: such an object's `slot` is its member's index in `Class::fields` or `Class::methods`.
#include "runtime/classlib/reflect/members.h"

#include <vector>

#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/field.h"
#include "runtime/vm/linking/linking.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp {
namespace {

constexpr KnownClass kField = {"java/lang/reflect/Field"};
constexpr KnownClass kConstructor = {"java/lang/reflect/Constructor"};
constexpr KnownClass kParameter = {"java/lang/reflect/Parameter"};
constexpr KnownClass kComponent = {"java/lang/reflect/RecordComponent"};

// Each of these classes declares its own copy of the fields that they have in common.
template <const KnownClass& Reflected>
struct Common {
  static constexpr KnownField<Object*> kHolder = {Reflected, "clazz"};
  static constexpr KnownField<jint> kSlot = {Reflected, "slot"};
  static constexpr KnownField<Object*> kName = {Reflected, "name"};
  static constexpr KnownField<Object*> kType = {Reflected, "type"};
  static constexpr KnownField<jint> kModifiers = {Reflected, "modifiers"};
  static constexpr KnownField<Object*> kSignature = {Reflected, "signature"};
  static constexpr KnownField<Array*> kAnnotations = {Reflected, "annotations"};
  static constexpr KnownField<Array*> kParameterTypes = {Reflected, "parameterTypes"};
  static constexpr KnownField<Array*> kExceptionTypes = {Reflected, "exceptionTypes"};
  static constexpr KnownField<Array*> kParameterAnnotations = {Reflected, "parameterAnnotations"};
};

constexpr KnownField<bool> kIsTrustedFinal = {kField, "trustedFinal"};
constexpr KnownField<Object*> kReturnType = {known::kMethod, "returnType"};
constexpr KnownField<Array*> kAnnotationDefault = {known::kMethod, "annotationDefault"};
constexpr KnownField<Object*> kAccessor = {kComponent, "accessor"};
constexpr KnownField<Array*> kTypeAnnotations = {kComponent, "typeAnnotations"};
constexpr KnownMethod kNewParameter = {kParameter, "<init>",
                                       "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"};

Result<Object*> mirror_for(Thread& thread, const Class& from, std::string_view descriptor) {
  return TRY(load_descriptor_class(thread, from, descriptor))->mirror;
}

// Attributes come from the newest version of a class.
const Method& newest(const Method& method) { return method.newest(); }
const Field& newest(const Field& field) {
  return field.holder->newest().fields[&field - field.holder->fields.data()];
}
const RecordComponent& newest(const RecordComponent& component) { return component; }

template <typename Member>
Result<Array*> attribute_bytes(Thread& thread, const Member& member, std::string_view name) {
  return new_byte_array(thread, find_attribute(newest(member), name));
}

template <typename Member>
Result<Array*> type_annotations(Thread& thread, const Member& member) {
  return attribute_bytes(thread, member, "RuntimeVisibleTypeAnnotations");
}

template <const KnownClass& Reflected, typename Member>
Result<Object*> new_member(Thread& thread, const Member& member) {
  Object* object = TRY(Reflected.allocate(thread));
  Common<Reflected>::kHolder(*object) = member.holder->identity().mirror;
  Common<Reflected>::kSignature(*object) = TRY(string_of(thread, generic_signature(newest(member))));
  Common<Reflected>::kAnnotations(*object) =
      TRY(attribute_bytes(thread, member, "RuntimeVisibleAnnotations"));
  return object;
}

// A field or a record component.
template <const KnownClass& Reflected, typename Member>
Result<Object*> new_variable(Thread& thread, const Member& member) {
  Object* object = TRY(new_member<Reflected>(thread, member));
  Common<Reflected>::kName(*object) = TRY(string_of(thread, member.name));
  Common<Reflected>::kType(*object) = TRY(mirror_for(thread, *member.holder, member.descriptor.text()));
  return object;
}

Result<Array*> parameter_types(Thread& thread, const Method& method) {
  std::vector<Class*> types;
  for (const std::string_view parameter : Parameters(method.descriptor.text())) {
    types.push_back(TRY(load_descriptor_class(thread, *method.holder, parameter)));
  }
  return new_class_array(thread, types);
}

Result<Array*> exception_types(Thread& thread, const Method& method) {
  std::vector<Class*> types;
  for (const int index : declared_exception_indices(method)) {
    types.push_back(TRY(resolve_class(thread, method.version(), index)));
  }
  return new_class_array(thread, types);
}

template <const KnownClass& Reflected>
Result<Object*> new_executable(Thread& thread, const Method& method) {
  using Fields = Common<Reflected>;
  Object* object = TRY(new_member<Reflected>(thread, method));
  Fields::kSlot(*object) = static_cast<jint>(&method - method.holder->methods.data());
  Fields::kModifiers(*object) = method.flags.bits;
  Fields::kParameterTypes(*object) = TRY(parameter_types(thread, method));
  Fields::kExceptionTypes(*object) = TRY(exception_types(thread, method.newest()));
  Fields::kParameterAnnotations(*object) =
      TRY(attribute_bytes(thread, method, "RuntimeVisibleParameterAnnotations"));
  return object;
}

template <const KnownClass& Reflected, typename Member>
Member& member_of(Object& reflected, std::span<Member> Class::*members) {
  const Class& holder = class_of_mirror(*Common<Reflected>::kHolder(reflected));
  return (holder.*members)[Common<Reflected>::kSlot(reflected)];
}

Result<Object*> reflect_component(Thread& thread, const RecordComponent& component) {
  Object* object = TRY(new_variable<kComponent>(thread, component));
  kTypeAnnotations(*object) = TRY(type_annotations(thread, component));
  HeldSymbols held;
  const Symbol accessor_descriptor = held.hold("()" + std::string(component.descriptor.text()));
  if (const Method* accessor = component.holder->find_method(component.name, accessor_descriptor)) {
    kAccessor(*object) = TRY(reflect_method(thread, accessor->original()));
  }
  return object;
}

template <typename Member, typename Filter>
Result<Array*> reflect_all(Thread& thread, const KnownClass& reflected, std::span<Member> members,
                           Filter is_wanted, Result<Object*> (*reflect)(Thread&, const Member&)) {
  size_t count = 0;
  for (const Member& member : members) count += is_wanted(member);
  Array* array = TRY(reflected.allocate_array(thread, count));
  size_t next = 0;
  for (const Member& member : members) {
    if (is_wanted(member)) element(*array, next++) = TRY(reflect(thread, member));
  }
  return array;
}

Result<Array*> declared_fields(Thread& thread, Class& self, bool only_public) {
  TRY(link_class(thread, self));
  const auto is_wanted = [&](const Field& field) {
    return !field.is_injected && (field.flags.is_public() || !only_public);
  };
  return reflect_all(thread, kField, self.fields, is_wanted, reflect_field);
}

template <bool Constructors>
Result<Array*> declared_methods(Thread& thread, Class& self, bool only_public) {
  TRY(link_class(thread, self));
  const auto is_wanted = [&](const Method& method) {
    return method.is_constructor() == Constructors && !method.is_class_initializer() &&
           (method.flags.is_public() || !only_public);
  };
  return reflect_all(thread, Constructors ? kConstructor : known::kMethod, self.methods, is_wanted,
                     reflect_method);
}

Result<Array*> declared_components(Thread& thread, Class& self) {
  std::optional<std::vector<RecordComponent>> components = record_components(self.newest());
  if (!components) return nullptr;
  const auto is_wanted = [](const RecordComponent& /*any*/) { return true; };
  return reflect_all(thread, kComponent, std::span(*components), is_wanted, reflect_component);
}

Result<Object*> parameter_name(Thread& thread, const ConstantPool& constants, int index) {
  if (index == 0) return nullptr;
  if (index >= constants.size())
    return thread.raise(JavaError::IllegalArgument, "Constant pool index out of bounds");
  if (!constants.has(index, Tag::Utf8)) {
    return thread.raise(JavaError::IllegalArgument, "Wrong type at constant pool index");
  }
  return string_of(thread, constants.utf8(index));
}

Result<Array*> declared_parameters(Thread& thread, Object& executable) {
  const Method& method = method_of(executable).newest();
  const std::optional<std::vector<MethodParameter>> parameters = method_parameters(method);
  if (!parameters) return nullptr;
  Array* array = TRY(kParameter.allocate_array(thread, parameters->size()));
  for (jint i = 0; const MethodParameter& parameter : *parameters) {
    Object* name = TRY(parameter_name(thread, method.constants(), parameter.name_index));
    element(*array, i) = TRY(kNewParameter.construct(thread, name, parameter.flags.bits, &executable, i));
    i++;
  }
  return array;
}

Result<Array*> field_type_annotations(Thread& thread, Object& field) {
  return type_annotations(thread, field_of(field));
}

Result<Array*> method_type_annotations(Thread& thread, Object& executable) {
  return type_annotations(thread, method_of(executable));
}

constexpr Binding kTable[] = {
    in_class(known::kClass.name),
    bind_instance<"getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", declared_fields>(),
    bind_instance<"getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;", declared_methods<false>>(),
    bind_instance<"getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;",
                  declared_methods<true>>(),
    bind_instance<"getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;", declared_components>(),
    in_class(kField.name),
    bind_instance<"getTypeAnnotationBytes0", "()[B", field_type_annotations>(),
    in_class("java/lang/reflect/Executable"),
    bind_instance<"getTypeAnnotationBytes0", "()[B", method_type_annotations>(),
    bind_instance<"getParameters0", "()[Ljava/lang/reflect/Parameter;", declared_parameters>(),
};

}  // namespace

extern constexpr Bindings kMemberBindings = kTable;

Result<Object*> reflect_field(Thread& thread, const Field& field) {
  Object* object = TRY(new_variable<kField>(thread, field));
  Common<kField>::kSlot(*object) = static_cast<jint>(&field - field.holder->fields.data());
  Common<kField>::kModifiers(*object) = field.flags.bits;
  kIsTrustedFinal(*object) = is_never_writable(field);
  return object;
}

Result<Object*> reflect_method(Thread& thread, const Method& method) {
  if (method.is_constructor()) return new_executable<kConstructor>(thread, method);
  Object* object = TRY(new_executable<known::kMethod>(thread, method));
  Common<known::kMethod>::kName(*object) = TRY(string_of(thread, method.name));
  kReturnType(*object) = TRY(mirror_for(thread, *method.holder, return_descriptor(method.descriptor.text())));
  kAnnotationDefault(*object) = TRY(attribute_bytes(thread, method, "AnnotationDefault"));
  return object;
}

bool is_never_writable(const Field& field) {
  return field.flags.is_final() &&
         (field.flags.is_static() || field.holder->is_hidden || field.holder->is_record);
}

bool is_reflected_field(const Object& member) { return kField.is(member.type()); }

Field& field_of(Object& reflected) { return member_of<kField>(reflected, &Class::fields); }

Method& method_of(Object& executable) {
  return kConstructor.is(executable.type()) ? member_of<kConstructor>(executable, &Class::methods)
                                            : member_of<known::kMethod>(executable, &Class::methods);
}

Array& parameter_types_of(Object& executable) {
  return kConstructor.is(executable.type()) ? *Common<kConstructor>::kParameterTypes(executable)
                                            : *Common<known::kMethod>::kParameterTypes(executable);
}

}  // namespace tamp
