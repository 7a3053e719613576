// JNI's functions for the state of the calling thread: its pending exception and its monitors.
#include <fmt/core.h>

#include <cstdlib>

#include "runtime/base/java_version.h"
#include "runtime/jni/function_table.h"
#include "runtime/vm/execution/exceptions.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/monitors.h"

namespace tamp {
namespace {

jint throw_object(JNIEnv* env, jthrowable throwable) {
  thread_of(env).pending_exception = object_of(throwable);
  return JNI_OK;
}

jint throw_new(JNIEnv* env, jclass type, const char* message) {
  enter_vm(env, [&](Thread& thread) -> Result<void> {
    const auto text = message ? std::optional<std::string_view>(message) : std::nullopt;
    return thread.raise(TRY(new_throwable(thread, class_of(type), text)));
  });
  return JNI_OK;
}

// Asking is how native code that runs for long receives the exception of Thread.stop.
jboolean has_exception(JNIEnv* env) {
  Thread& thread = thread_of(env);
  if (thread.should_poll()) {
    const InsideJava inside(thread);
    serve_requests(thread);
  }
  return thread.pending_exception != nullptr;
}

jthrowable pending_exception(JNIEnv* env) {
  return has_exception(env) ? local<jthrowable>(env, thread_of(env).pending_exception) : nullptr;
}

void clear_exception(JNIEnv* env) { thread_of(env).pending_exception = nullptr; }

void fatal_error(JNIEnv* /*env*/, const char* message) {
  fmt::print(stderr, "FATAL ERROR in native method: {}\n", message ? message : "(null)");
  std::abort();  // the crash report shows the Java stack
}

template <Result<void> (*operation)(Thread&, Object&)>
jint on_monitor(JNIEnv* env, jobject reference) {
  const bool succeeded = enter_vm(env, [&](Thread& thread) -> Result<bool> {
    Object* object = object_of(reference);
    if (!object) return thread.raise(JavaError::NullPointer);
    TRY(operation(thread, *object));
    return true;
  });
  return succeeded ? JNI_OK : JNI_ERR;
}

Result<void> enter(Thread& thread, Object& object) {
  monitor_enter(thread, object);
  thread.locks.entries().back().bits |= LockStack::Entry::kByJni;
  return {};
}

jint get_java_vm(JNIEnv* /*env*/, JavaVM** vm) {
  *vm = java_vm;
  return JNI_OK;
}

jint newest_jni_version(int of_java) { return of_java == 17 ? JNI_VERSION_10 : std::min(of_java, 24) << 16; }

}  // namespace

void throw_from_native(JNIEnv* env, JavaError error, std::string_view message) {
  enter_vm(env, [&](Thread& thread) -> Result<void> { return thread.raise(error, message); });
}

bool is_jni_version(jint version, int of_java) {
  constexpr jint kVersions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  19 << 16,
                                20 << 16,        21 << 16,        24 << 16};
  return version <= newest_jni_version(of_java) && std::ranges::count(kVersions, version) != 0;
}

void add_thread_functions(JNINativeInterface_& table) {
  table.GetVersion = [](JNIEnv*) { return newest_jni_version(java_version); };
  table.GetJavaVM = get_java_vm;

  table.Throw = inside_java<throw_object>;
  table.ThrowNew = throw_new;
  table.ExceptionOccurred = inside_java<pending_exception>;
  table.ExceptionCheck = has_exception;
  table.ExceptionClear = inside_java<clear_exception>;
  table.FatalError = fatal_error;

  table.MonitorEnter = on_monitor<enter>;
  table.MonitorExit = on_monitor<monitor_exit>;
}

}  // namespace tamp
