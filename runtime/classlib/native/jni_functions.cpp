#include "runtime/classlib/native/jni_functions.h"

#include "runtime/classlib/known.h"
#include "runtime/classlib/reflect/members.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/classlib/threads/virtual_threads.h"
#include "runtime/classlib/values.h"
#include "runtime/jni/function_table.h"
#include "runtime/meta/field.h"
#include "runtime/meta/method.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/linking/initialization.h"

namespace tamp {
namespace {

// --- FindClass ---

constexpr KnownClass kNativeLibraries = {"jdk/internal/loader/NativeLibraries"};
constexpr KnownMethod kClassLoadingLibrary = {kNativeLibraries, "getFromClass", "()Ljava/lang/Class;"};

// That of the running native method or, in JNI_OnLoad, the one which loads the library. There is none in
// JNI_OnUnload, or without a Java frame.
Result<const Class*> class_behind_native_code(Thread& thread) {
  const StackWalk walk(thread);
  if (walk.done()) return nullptr;
  if (!kNativeLibraries.is(*walk->method->holder)) return walk->method->holder;
  auto* mirror = TRY(kClassLoadingLibrary.call(thread)).as<Object*>();
  return mirror ? &class_of_mirror(*mirror) : nullptr;
}

Result<Class*> load_for_native_code(Thread& thread, Symbol name) {
  if (const Class* user = TRY(class_behind_native_code(thread))) return load_class_for(thread, *user, name);
  Object* system_loader = static_field<Object*>(*TRY(known::kClassLoader.load(thread)), "scl");
  return load_class(thread, loader_of(system_loader), name);
}

jclass find_class(JNIEnv* env, const char* text) {
  return static_cast<jclass>(enter_vm(env, [&](Thread& thread) -> Result<Object*> {
    if (!text) return thread.raise(JavaError::NoClassDefFound, "No class name given");
    std::string_view name = text;
    // HotSpot takes a descriptor too, and libraries have come to rely on it.
    if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
    Class* type = TRY(load_for_native_code(thread, HeldSymbols().hold(name)));
    TRY(ensure_initialized(thread, *type));
    return type->mirror;
  }));
}

// --- Reflection ---

template <typename Id, typename Member>
Id id_of(JNIEnv* env, Member& member) {
  return enter_vm(env, [&](Thread& thread) -> Result<Id> {
    TRY(ensure_initialized(thread, *member.holder));
    return reinterpret_cast<Id>(&member);
  });
}

jobject to_reflected_method(JNIEnv* env, jclass /*holder*/, jmethodID id, jboolean /*is_static*/) {
  return enter_vm(env, [&](Thread& thread) { return reflect_method(thread, method_of(id)); });
}

jobject to_reflected_field(JNIEnv* env, jclass /*holder*/, jfieldID id, jboolean /*is_static*/) {
  return enter_vm(env, [&](Thread& thread) { return reflect_field(thread, field_of(id)); });
}

// --- Direct buffers ---

constexpr KnownClass kDirectBuffer = {"sun/nio/ch/DirectBuffer"};

jobject wrap_memory(JNIEnv* env, void* address, jlong capacity) {
  return enter_vm(env, [&](Thread& thread) { return new_direct_buffer(thread, address, capacity); });
}

Object* as_direct_buffer(jobject reference) {
  Object* object = object_of(reference);
  if (!object) return nullptr;
  for (const Class* interface : object->type().all_interfaces)
    if (kDirectBuffer.is(*interface)) return object;
  return nullptr;
}

void* direct_buffer_address(JNIEnv* env, jobject reference) {
  const InsideJava inside(thread_of(env));
  Object* buffer = as_direct_buffer(reference);
  return buffer ? address_of_buffer(*buffer) : nullptr;
}

jlong direct_buffer_capacity(JNIEnv* env, jobject reference) {
  const InsideJava inside(thread_of(env));
  Object* buffer = as_direct_buffer(reference);
  return buffer ? capacity_of_buffer(*buffer) : -1;
}

// --- ExceptionDescribe ---

constexpr KnownClass kThreadDeath = {"java/lang/ThreadDeath"};
constexpr KnownMethod kPrintStackTrace = {known::kThrowable, "printStackTrace", "()V"};

void describe_exception(JNIEnv* env) {
  Thread& thread = thread_of(env);
  const InsideJava inside(thread);
  Object* exception = thread.take_exception();
  if (!exception || (java_version == 17 && kThreadDeath.has_instance(exception))) return;
  jio_fprintf(stderr, "Exception in thread \"%s\" ", thread_name(*thread.java_thread).c_str());
  if (kPrintStackTrace.call_virtual(thread, *exception).ok()) return;
  thread.take_exception();
  jio_fprintf(stderr, ". Uncaught exception of type %s.\n", exception->type().java_name().c_str());
}

}  // namespace

void add_library_functions(JNINativeInterface_& table) {
  table.FindClass = find_class;
  table.FromReflectedMethod = [](JNIEnv* env, jobject method) {
    const InsideJava inside(thread_of(env));
    return id_of<jmethodID>(env, method_of(*object_of(method)));
  };
  table.FromReflectedField = [](JNIEnv* env, jobject field) {
    const InsideJava inside(thread_of(env));
    return id_of<jfieldID>(env, field_of(*object_of(field)));
  };
  table.ToReflectedMethod = to_reflected_method;
  table.ToReflectedField = to_reflected_field;
  table.NewDirectByteBuffer = wrap_memory;
  table.GetDirectBufferAddress = direct_buffer_address;
  table.GetDirectBufferCapacity = direct_buffer_capacity;
  table.ExceptionDescribe = describe_exception;
  jni_functions.newer.is_virtual_thread = [](JNIEnv* env, jobject reference) -> jboolean {
    const InsideJava inside(thread_of(env));
    return is_virtual_thread(object_of(reference));
  };
}

}  // namespace tamp
