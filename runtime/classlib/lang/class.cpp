// The natives of Class that describe the class itself. Its members are in reflect/members.cpp, and the
// classes around and inside it in class_nesting.cpp.
#include "runtime/classlib/lang/class.h"

#include "runtime/classfile/class_file.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/known.h"
#include "runtime/classlib/values.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

constexpr KnownField<Object*> kName = {known::kClass, "name"};
constexpr KnownField<jint> kInvertedModifiers = {known::kClass, "vmModifiers"};  // 0 until first asked for

bool is_instance(Class& self, Object* object) { return object && object->type().is_subtype_of(self); }
bool is_assignable_from(Class& self, Class& other) { return &other == &self || other.is_subtype_of(self); }
bool is_interface(Class& self) { return self.is_interface(); }
bool is_array(Class& self) { return self.is_array(); }
bool is_primitive(Class& self) { return self.is_primitive(); }
bool is_hidden(Class& self) { return self.is_hidden; }
bool is_record(Class& self) { return self.is_record; }
Class* superclass(Class& self) { return self.is_interface() ? nullptr : self.super; }
Object* protection_domain(Class& self) { return self.protection_domain; }
jint access_flags(Class& type) { return type.flags.bits; }

jint class_file_version(Class& self) {
  return self.is_primitive() ? class_version::newest() : self.minor_version << 16 | self.major_version;
}

// Finding them means searching the InnerClasses attribute, and `isEnum` and its like ask often.
jint class_modifiers(Class& self) {
  jint& inverted = kInvertedModifiers(*self.mirror);
  if (inverted == 0) inverted = ~jint{modifiers(self).bits};
  return ~inverted;
}

Result<Object*> init_name(Thread& thread, Class& self) {
  Object* name = TRY(intern(thread, self.java_name()));
  return kName(*self.mirror) = name;
}

Result<Array*> interfaces(Thread& thread, Class& self) { return new_class_array(thread, self.interfaces); }

Result<Object*> signers(Thread& thread, Class& self) {
  if (!self.signers) return nullptr;
  return clone(thread, *self.signers);
}

void set_signers(Thread& /*thread*/, Class& self, Array* signers) {
  if (self.is_primitive() || self.is_array() || signers == self.signers) return;
  self.owner->keep_alive(signers);
  self.signers = signers;
}

Result<Class*> primitive_named(Thread& thread, Object& name) {
  const std::string text = to_modified_utf8(name);
  for (const Type type : kPrimitiveTypes) {
    if (primitive_class(type).name == text) return &primitive_class(type);
  }
  return thread.raise(JavaError::ClassNotFound, text);
}

Result<Object*> signature(Thread& thread, Class& self) {
  return string_of(thread, generic_signature(self.newest()));
}

Result<Array*> annotations(Thread& thread, Class& self) {
  return new_byte_array(thread, find_attribute(self.newest(), "RuntimeVisibleAnnotations"));
}

Result<Array*> type_annotations(Thread& thread, Class& self) {
  return new_byte_array(thread, find_attribute(self.newest(), "RuntimeVisibleTypeAnnotations"));
}

constexpr Binding kTable[] = {
    in_class(known::kClass.name),
    bind_register_natives(),
    bind_instance<"isInstance", "(Ljava/lang/Object;)Z", is_instance>(),
    bind_instance<"isAssignableFrom", "(Ljava/lang/Class;)Z", is_assignable_from>(),
    bind_instance<"isInterface", "()Z", is_interface>().until(21),
    bind_instance<"isArray", "()Z", is_array>().until(21),
    bind_instance<"isPrimitive", "()Z", is_primitive>().until(21),
    bind_instance<"isHidden", "()Z", is_hidden>(),
    bind_instance<"isRecord0", "()Z", is_record>(),
    bind_instance<"getSuperclass", "()Ljava/lang/Class;", superclass>(),
    bind_instance<"getProtectionDomain0", "()Ljava/security/ProtectionDomain;", protection_domain>().until(
        21),
    bind_instance<"getModifiers", "()I", class_modifiers>().until(21),
    bind_instance<"initClassName", "()Ljava/lang/String;", init_name>(),
    bind_instance<"getInterfaces0", "()[Ljava/lang/Class;", interfaces>(),
    bind_instance<"getSigners", "()[Ljava/lang/Object;", signers>().until(21),
    bind_instance<"setSigners", "([Ljava/lang/Object;)V", set_signers>().until(21),
    bind_static<"getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;", primitive_named>(),
    bind_instance<"getGenericSignature0", "()Ljava/lang/String;", signature>(),
    bind_instance<"getRawAnnotations", "()[B", annotations>(),
    bind_instance<"getRawTypeAnnotations", "()[B", type_annotations>(),
    bind_instance<"getClassAccessFlagsRaw0", "()I", access_flags>().since(21),
    bind_instance<"getClassFileVersion0", "()I", class_file_version>().since(21),
    in_class(known::kReflection.name),
    bind_static<"getClassAccessFlags", "(Ljava/lang/Class;)I", access_flags>(),
    in_class(known::kAccessController.name).until(21),
    bind_static<"getProtectionDomain", "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;",
                protection_domain>(),
};

}  // namespace

extern constexpr Bindings kClassBindings = kTable;

void describe_in_mirror(Class& type) {
  static constexpr KnownField<jchar> kModifiers = {known::kClass, "modifiers"};
  static constexpr KnownField<bool> kIsPrimitive = {known::kClass, "primitive"};
  static constexpr KnownField<Object*> kProtectionDomain = {known::kClass, "protectionDomain"};
  if (java_version < 25) return;
  kModifiers(*type.mirror) = modifiers(type).bits;
  kIsPrimitive(*type.mirror) = type.is_primitive();
  kProtectionDomain(*type.mirror) = type.protection_domain;
}

}  // namespace tamp
