// JNI's functions that define and inspect classes, find their methods and register native ones.
#include <fmt/core.h>

#include "runtime/jni/function_table.h"
#include "runtime/jni/native_methods.h"
#include "runtime/meta/lookup.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/initialization.h"
#include "runtime/vm/tool_events.h"

namespace tamp {
namespace {

jclass define(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  HeldSymbols held;
  const ClassDefinition definition = {
      .bytes = {reinterpret_cast<const uint8_t*>(bytes),
                static_cast<size_t>(bytes && length > 0 ? length : 0)},
      .name = name ? held.hold(name) : Symbol(),
      .source = "JNI DefineClass",
  };
  return static_cast<jclass>(enter_vm(env, [&](Thread& thread) -> Result<Object*> {
    return TRY(define_class(thread, loader_of(object_of(loader)), definition))->mirror;
  }));
}

jclass get_superclass(JNIEnv* env, jclass reference) {
  const Class& type = class_of(reference);
  return type.super && !type.is_interface() ? local<jclass>(env, type.super->mirror) : nullptr;
}

jclass get_class(JNIEnv* env, jobject object) { return local<jclass>(env, object_of(object)->type().mirror); }

jboolean is_assignable(JNIEnv* /*env*/, jclass from, jclass to) {
  return class_of(from).is_subtype_of(class_of(to));
}

jboolean is_instance_of(JNIEnv* /*env*/, jobject reference, jclass type) {
  const Object* object = object_of(reference);
  return !object || object->type().is_subtype_of(class_of(type));
}

Method* find_method(const Class& type, Symbol name, Symbol descriptor) {
  if (name.text().starts_with('<')) return type.find_method(name, descriptor);
  Method* method = lookup_in_superclasses(type, name, descriptor);  // for an interface, all of Object's too
  return method ? method : lookup_method(type, name, descriptor);
}

template <bool is_static>
jmethodID get_method_id(JNIEnv* env, jclass holder, const char* name, const char* descriptor) {
  return enter_vm(env, [&](Thread& thread) -> Result<jmethodID> {
    Class& type = class_of(holder);
    TRY(ensure_initialized(thread, type));
    HeldSymbols held;
    Method* method = find_method(type, held.hold(name ? name : "<init>"), held.hold(descriptor));
    if (method && method->flags.is_static() == is_static) return reinterpret_cast<jmethodID>(method);
    return thread.raise(JavaError::NoSuchMethod,
                        fmt::format("{}{}.{}{}", is_static ? "static " : "", type.descriptor(),
                                    name ? name : "<init>", descriptor));
  });
}

// An agent may have renamed a native method, and put one with bytecode in its place.
Method& wrapped_by(Method& named) {
  ToolEvents* tools = tool_events;
  Method* method = &named;
  for (const std::string& prefix :
       tools != nullptr ? tools->native_method_prefixes() : std::vector<std::string>()) {
    Method* inner =
        named.holder->find_method(Symbol::find(prefix + std::string(method->name.text())), named.descriptor);
    if (inner != nullptr && !method->flags.is_native()) method = inner;
  }
  return *method;
}

Result<void> register_native(Thread& thread, Class& type, const JNINativeMethod& entry) {
  HeldSymbols held;
  const Symbol name = held.hold(entry.name), descriptor = held.hold(entry.signature);
  Method* method = lookup_in_superclasses(type, name, descriptor);
  if (method) method = &wrapped_by(method->body());
  if (!method || !method->flags.is_native()) {
    const Method wanted = {.holder = &type, .name = name, .descriptor = descriptor};
    return thread.raise(JavaError::NoSuchMethod, fmt::format("Method '{}' {}", wanted.java_signature(),
                                                             method ? "is not declared as native"
                                                                    : "name or signature does not match"));
  }
  if (entry.fnPtr) {
    bind_jni_function(*method, entry.fnPtr);
  } else {
    method->native = nullptr;
  }
  return {};
}

jint register_natives(JNIEnv* env, jclass type, const JNINativeMethod* entries, jint count) {
  const bool succeeded = enter_vm(env, [&](Thread& thread) -> Result<bool> {
    for (jint i = 0; i < count; i++) TRY(register_native(thread, class_of(type), entries[i]));
    return true;
  });
  return succeeded ? JNI_OK : JNI_ERR;
}

jint unregister_natives(JNIEnv* /*env*/, jclass type) {
  for (Method& method : class_of(type).methods)
    if (method.jni) method.native = nullptr;
  return JNI_OK;
}

jobject get_module(JNIEnv* env, jclass reference) {
  return enter_vm(env, [&](Thread& thread) -> Result<Object*> {
    Object* mirror = object_of(reference);
    if (!mirror) return thread.raise(JavaError::NullPointer, "class is null");
    if (&mirror->type() != library_layout.class_class)
      return thread.raise(JavaError::IllegalArgument, "Invalid class");
    return HeapRef(*mirror, library_layout.mirror_module);
  });
}

}  // namespace

void add_class_functions(JNINativeInterface_& table) {
  table.DefineClass = define;
  table.GetSuperclass = inside_java<get_superclass>;
  table.GetObjectClass = inside_java<get_class>;
  table.IsAssignableFrom = inside_java<is_assignable>;
  table.IsInstanceOf = inside_java<is_instance_of>;
  table.GetModule = get_module;
  table.GetMethodID = get_method_id<false>;
  table.GetStaticMethodID = get_method_id<true>;
  table.RegisterNatives = register_natives;
  table.UnregisterNatives = inside_java<unregister_natives>;
}

}  // namespace tamp
