// Links native methods by their JNI names, and gives the JDK's libraries what they need to load others.
#include "runtime/classlib/native/native_libraries.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <jni.h>
#include <pthread.h>
#include <xmmintrin.h>

#include "runtime/base/java_version.h"
#include "runtime/classlib/boot/jdk_libraries.h"
#include "runtime/classlib/known.h"
#include "runtime/jni/environment.h"
#include "runtime/jni/function_table.h"
#include "runtime/jni/native_methods.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/tool_events.h"

namespace tamp {
namespace {

constexpr KnownMethod kFindNative = {known::kClassLoader, "findNative",
                                     "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};
// It also checks that the method's module may use native code.
constexpr KnownMethod kFindCheckedNative = {
    known::kClassLoader, "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"};

// The library loads all its native code itself, except this one, which it needs to do so.
void* libjava() {
  static void* const handle = jdk_library("java");
  return handle;
}

Result<Slot> ask_loader(Thread& thread, const Method& method, Object& symbol) {
  const Class& holder = *method.holder;
  if (java_version < 25) return kFindNative.call(thread, holder.loader->object, &symbol);
  Object* name = TRY(new_string(thread, method.name.text()));
  return kFindCheckedNative.call(thread, holder.loader->object, holder.mirror, &symbol, name);
}

Result<void*> find_function(Thread& thread, const Method& method) {
  const ClassLoader& loader = *method.holder->loader;
  const auto names = jni_symbol_names(method);
  for (const std::string& name : names) {
    if (void* function = loader.is_boot() ? find_in_libjava(name) : nullptr) return function;
  }
  for (const std::string& name : names) {
    if (name.empty()) continue;
    const Slot address = TRY(ask_loader(thread, method, *TRY(new_string(thread, name))));
    if (address.bits != 0) return address.as<void*>();
    ToolEvents* tools = tool_events;
    if (void* function = tools != nullptr ? tools->find_native_function(name) : nullptr) return function;
  }
  return nullptr;
}

// An agent renames a native method in order to wrap it. Its function keeps the old name.
Result<void*> find_wrapped_function(Thread& thread, const Method& method) {
  ToolEvents* tools = tool_events;
  if (tools == nullptr) return nullptr;
  std::vector<std::string> prefixes = tools->native_method_prefixes();
  std::string_view name = method.name.text();
  for (; !prefixes.empty(); prefixes.pop_back())
    if (name.starts_with(prefixes.back())) name.remove_prefix(prefixes.back().size());
  const Method* wrapper = method.holder->find_method(Symbol::find(name), method.descriptor);
  return wrapper != nullptr && wrapper != &method ? find_function(thread, *wrapper) : nullptr;
}

bool is_ascii(std::string_view text) {
  for (const char character : text) {
    if (character < 0) return false;
  }
  return true;
}

}  // namespace

Result<NativeFunction> link_from_libraries(Thread& thread, Method& method) {
  void* function = TRY(find_function(thread, method));
  if (!function) function = TRY(find_wrapped_function(thread, method));
  if (!function)
    return thread.raise(JavaError::UnsatisfiedLink, fmt::format("'{}'", method.java_signature()));
  return bind_jni_function(method, function);
}

void* find_in_libjava(const std::string& symbol) { return dlsym(libjava(), symbol.c_str()); }

Result<Object*> new_platform_string(Thread& thread, std::string_view text) {
  if (is_ascii(text)) return new_string(thread, text);
  static auto* const decode = jdk_function<jstring(JNIEnv*, const char*)>("java", "JNU_NewStringPlatform");
  NativeCall call(thread);
  Object* string = object_of(decode(call.env(), std::string(text).c_str()));
  if (!string) return Thrown{};
  return string;
}

extern "C" {

// A library linked with -ffast-math makes the processor flush tiny numbers to zero as it loads.
JNIEXPORT void* JVM_LoadLibrary(const char* path, jboolean throws) {
  const unsigned floating_point_mode = _mm_getcsr();
  void* library = dlopen(path, RTLD_LAZY);
  _mm_setcsr(floating_point_mode);
  if (library != nullptr) return library;
  if (!throws) return nullptr;
  const std::string message = fmt::format("{}: {}", path, dlerror());
  enter_vm(JniEnvironment::of(Thread::current()).env(),
           [&](Thread& thread) -> Result<void> { return thread.raise(JavaError::UnsatisfiedLink, message); });
  return nullptr;
}

JNIEXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }

JNIEXPORT void* JVM_FindLibraryEntry(void* library, const char* name) { return dlsym(library, name); }

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return is_jni_version(version, java_version); }

JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() { return !options.tools.allows_later_agents; }
JNIEXPORT jboolean JVM_IsStaticallyLinked() { return false; }

JNIEXPORT void* JVM_LoadZipLibrary() { return jdk_library("zip"); }

// --- For libzip ---

JNIEXPORT char* JVM_NativePath(char* path) { return path; }

JNIEXPORT pthread_mutex_t* JVM_RawMonitorCreate() { return new pthread_mutex_t(PTHREAD_MUTEX_INITIALIZER); }
JNIEXPORT void JVM_RawMonitorDestroy(pthread_mutex_t* monitor) { delete monitor; }
JNIEXPORT jint JVM_RawMonitorEnter(pthread_mutex_t* monitor) { return pthread_mutex_lock(monitor); }
JNIEXPORT void JVM_RawMonitorExit(pthread_mutex_t* monitor) { pthread_mutex_unlock(monitor); }

}  // extern "C"
}  // namespace tamp
