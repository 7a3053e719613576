// The table behind every JNIEnv, for the files that fill it in.
//
// A function that can throw, block or run Java code does so inside `enter_vm`. Any other that reads or writes
// a reference, be it only by following a weak one, runs `inside_java`. A jmethodID is a Method*, and a
// jfieldID is a Field*.
#pragma once

#include <jni.h>

#include "runtime/jni/environment.h"
#include "runtime/meta/class.h"
#include "runtime/object/object.h"
#include "runtime/vm/linking/loading.h"

// The name of each type in JNI's function names and in `Type`, and its C type.
#define TAMP_JNI_PRIMITIVES(X) \
  X(Boolean, jboolean)         \
  X(Byte, jbyte)               \
  X(Char, jchar)               \
  X(Short, jshort)             \
  X(Int, jint)                 \
  X(Long, jlong)               \
  X(Float, jfloat)             \
  X(Double, jdouble)

namespace tamp {

// The last two came with Java 21 and 24, so the jni.h of the build may end before them.
union JniFunctions {
  JNINativeInterface_ table;
  struct {
    std::byte of_java_17[offsetof(JNINativeInterface_, GetModule) + sizeof(void*)];
    jboolean (*is_virtual_thread)(JNIEnv*, jobject);
    jlong (*get_string_utf_length_as_long)(JNIEnv*, jstring);
  } newer;
};
inline JniFunctions jni_functions = {.newer = {}};

bool is_jni_version(jint version, int of_java);

void add_array_functions(JNINativeInterface_& table);
void add_call_functions(JNINativeInterface_& table);
void add_class_functions(JNINativeInterface_& table);
void add_field_functions(JNINativeInterface_& table);
void add_reference_functions(JNINativeInterface_& table);
void add_string_functions(JNINativeInterface_& table);
void add_thread_functions(JNINativeInterface_& table);

// Fills in all but the functions that know the class library: see runtime/classlib/native/jni_functions.h.
inline void add_vm_functions(JNINativeInterface_& table) {
  add_array_functions(table);
  add_call_functions(table);
  add_class_functions(table);
  add_field_functions(table);
  add_reference_functions(table);
  add_string_functions(table);
  add_thread_functions(table);
}

inline Thread& thread_of(JNIEnv* env) { return *JniEnvironment::of(env).thread; }
inline Class& class_of(jclass type) { return class_of_mirror(*object_of(type)); }
inline Method& method_of(jmethodID id) { return *reinterpret_cast<Method*>(id); }
inline Field& field_of(jfieldID id) { return *reinterpret_cast<Field*>(id); }

// Makes a function of the table from one that must not meet a collection.
template <auto kFunction, typename... Arguments>
auto inside_java(JNIEnv* env, Arguments... arguments) -> decltype(kFunction(env, arguments...)) {
  const InsideJava inside(thread_of(env));
  return kFunction(env, arguments...);
}

// The same for one that touches only primitive data in its first argument. A local reference keeps that in
// place, and spares it the fence of a crossing.
template <auto kFunction, typename Reference, typename... Arguments>
auto on_primitives(JNIEnv* env, Reference holder, Arguments... arguments)
    -> decltype(kFunction(env, holder, arguments...)) {
  if (jni_reference_kind(holder) == JniReferenceKind::Local) return kFunction(env, holder, arguments...);
  return inside_java<kFunction>(env, holder, arguments...);
}

template <typename Reference = jobject>
Reference local(JNIEnv* env, Object* object) {
  return static_cast<Reference>(new_local_reference(thread_of(env), object));
}

// An argument or result from native code, which may leave anything in the bits above a narrow value.
inline Slot slot_from_native(Type type, uint64_t bits) {
  switch (type) {
    case Type::Boolean: return Slot::of(static_cast<jboolean>(bits) != 0);
    case Type::Byte: return Slot::of(static_cast<jbyte>(bits));
    case Type::Char: return Slot::of(static_cast<jchar>(bits));
    case Type::Short: return Slot::of(static_cast<jshort>(bits));
    case Type::Int:
    case Type::Float: return Slot::of(static_cast<jint>(bits));
    case Type::Long:
    case Type::Double: return {bits};
    case Type::Reference: return Slot::of(object_of(reinterpret_cast<jobject>(bits)));
    case Type::Void: break;
  }
  return {};
}

void throw_from_native(JNIEnv* env, JavaError error, std::string_view message);

}  // namespace tamp
