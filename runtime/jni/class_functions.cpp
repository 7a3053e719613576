// JNI's functions that define and inspect classes, find their methods and register native ones.
#include <fmt/core.h>

#include "runtime/jni/function_table.h"
#include "runtime/jni/native_methods.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/initialization.h"

namespace tamp {
namespace {

jclass define(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  HeldSymbols held;
  const ClassDefinition definition = {
      .bytes = {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(length < 0 ? 0 : length)},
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

bool is_assignable(const Class& from, const Class& to) {
  return from.is_primitive() || to.is_primitive() ? &from == &to : from.is_subtype_of(to);
}

jboolean is_instance_of(JNIEnv* /*env*/, jobject reference, jclass type) {
  const Object* object = object_of(reference);
  return !object || is_assignable(object->type(), class_of(type));
}

Method* find_in_superclasses(const Class& type, Symbol name, Symbol descriptor) {
  for (const Class* holder = &type; holder; holder = holder->super)
    if (Method* method = holder->find_method(name, descriptor)) return method;
  return nullptr;
}

// A default method, the most specific, comes before an abstract one.
Method* find_in_interfaces(const Class& type, Symbol name, Symbol descriptor) {
  Method* best = nullptr;
  for (const Class* interface : type.all_interfaces) {
    Method* method = interface->find_method(name, descriptor);
    if (!method || method->flags.is_static() || method->flags.is_private()) continue;
    const bool is_better = !best || (!method->flags.is_abstract() &&
                                     (best->flags.is_abstract() || interface->is_subtype_of(*best->holder)));
    if (is_better) best = method;
  }
  return best;
}

Method* find_method(const Class& type, Symbol name, Symbol descriptor) {
  if (name.text().starts_with('<')) return type.find_method(name, descriptor);
  Method* method = find_in_superclasses(type, name, descriptor);
  return method ? method : find_in_interfaces(type, name, descriptor);
}

template <bool is_static>
jmethodID get_method_id(JNIEnv* env, jclass holder, const char* name, const char* descriptor) {
  return enter_vm(env, [&](Thread& thread) -> Result<jmethodID> {
    Class& type = class_of(holder);
    TRY(ensure_initialized(thread, type));
    Method* method = find_method(type, Symbol::intern(name ? name : "<init>"), Symbol::intern(descriptor));
    if (method && method->flags.is_static() == is_static) return reinterpret_cast<jmethodID>(method);
    return thread.raise(JavaError::NoSuchMethod,
                        fmt::format("{}{}.{}{}", is_static ? "static " : "", type.descriptor(),
                                    name ? name : "<init>", descriptor));
  });
}

Result<void> register_native(Thread& thread, Class& type, const JNINativeMethod& entry) {
  const Symbol name = Symbol::intern(entry.name), descriptor = Symbol::intern(entry.signature);
  Method* method = find_in_superclasses(type, name, descriptor);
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
    return mirror->at<Object*>(library_layout.mirror_module);
  });
}

}  // namespace

void add_class_functions(JNINativeInterface_& table) {
  table.DefineClass = define;
  table.GetSuperclass = get_superclass;
  table.GetObjectClass = [](JNIEnv* env, jobject of) {
    return local<jclass>(env, object_of(of)->type().mirror);
  };
  table.IsAssignableFrom = [](JNIEnv*, jclass from, jclass to) -> jboolean {
    return is_assignable(class_of(from), class_of(to));
  };
  table.IsInstanceOf = is_instance_of;
  table.GetModule = get_module;
  table.GetMethodID = get_method_id<false>;
  table.GetStaticMethodID = get_method_id<true>;
  table.RegisterNatives = register_natives;
  table.UnregisterNatives = unregister_natives;
}

}  // namespace tamp
