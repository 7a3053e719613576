// JNI's invocation API: how the launcher, or any C program, creates the VM and brings its threads to it.
// Invariant: an attached thread is outside Java whenever its own C code runs.
#include <jni.h>
#include <pthread.h>

#include <atomic>
#include <climits>

#include "launcher/start.h"
#include "runtime/base/java_version.h"
#include "runtime/base/tuning.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/inspect/recorder.h"
#include "runtime/jni/environment.h"
#include "runtime/jni/function_table.h"
#include "runtime/tooling/jvmti/environment.h"
#include "runtime/vm/execution/stack_walk.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/threads/handshake.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

// A process has one VM, once.
enum class Life : uint8_t { Unborn, Starting, Running, Destroyed };
std::atomic<Life> life = Life::Unborn;

// Java's version is not known before the options are read, so a VM is created for any version of JNI
// from 1.2.
bool is_supported(jint version) {
  return version != JNI_VERSION_1_1 &&
         is_jni_version(version, life == Life::Unborn ? kNewestJava : java_version);
}

jint get_env(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  if (jvmti::is_jvmti_version(version)) return jvmti::create_environment(version, env);
  if (!Thread::current_or_null) return JNI_EDETACHED;
  if (version != JNI_VERSION_1_1 && !is_supported(version)) return JNI_EVERSION;
  *env = JniEnvironment::of(Thread::current()).env();
  return JNI_OK;
}

bool has_java_frames(Thread& thread) { return !StackWalk(thread).done(); }

jint detach(JavaVM* /*vm*/) {
  if (!Thread::current_or_null) return JNI_OK;
  Thread& thread = Thread::current();
  if (has_java_frames(thread)) return JNI_ERR;
  thread.enter_java();
  end_java_thread(thread);
  detach_current_thread();
  return JNI_OK;
}

// The collector would wait for ever for a thread that has ended while attached, so such a thread is detached.
// That waits for a late round of destructors, since the program's own may still use the VM.
pthread_key_t rounds_until_detach;

void count_down_to_detach(void* value) {
  const auto rounds = reinterpret_cast<uintptr_t>(value);
  pthread_setspecific(rounds_until_detach, reinterpret_cast<void*>(rounds - 1));
  if (rounds == 1) detach(java_vm);
}

jint return_to_native(Thread& thread, void** env) {
  pthread_setspecific(rounds_until_detach, reinterpret_cast<void*>(PTHREAD_DESTRUCTOR_ITERATIONS - 1));
  *env = JniEnvironment::of(thread).env();
  thread.leave_java();
  return JNI_OK;
}

template <bool is_daemon>
jint attach(JavaVM* vm, void** env, void* untyped_arguments) {
  if (life == Life::Destroyed) return JNI_ERR;
  if (get_env(vm, env, JNI_VERSION_1_2) == JNI_OK) return JNI_OK;
  const auto* given = static_cast<const JavaVMAttachArgs*>(untyped_arguments);
  const JavaVMAttachArgs arguments = given && is_supported(given->version) ? *given : JavaVMAttachArgs{};

  Thread* thread = attach_current_thread();
  if (!thread) return JNI_ENOMEM;
  if (create_thread_object(*thread, arguments.name, object_of(arguments.group), is_daemon).ok())
    return return_to_native(*thread, env);
  detach_current_thread();
  return JNI_ERR;
}

jint destroy(JavaVM* vm) {
  void* env = nullptr;
  JavaVMAttachArgs arguments = {JNI_VERSION_1_2, const_cast<char*>("DestroyJavaVM")};
  if (const jint status = attach<false>(vm, &env, &arguments); status != JNI_OK) return status;
  Thread& thread = Thread::current();
  if (has_java_frames(thread)) return JNI_ERR;
  thread.enter_java();
  thread.take_exception();
  shut_down_java(thread);
  if (tiers.compiler != nullptr) tiers.compiler->shut_down();
  {
    const OutsideJava outside(thread);
    finish_vm(thread);
  }
  life = Life::Destroyed;
  for (Thread* daemon : live_threads())
    if (daemon != &thread) suspend(*daemon);
  detach_current_thread();
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kFunctions = {
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach<false>,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach<true>,
};
JavaVM the_vm = {&kFunctions};

// The start of JDK1_1InitArgs, in which libjli still asks how large to make the main thread's stack. Without
// an answer it would go by `ulimit -s`.
struct ArgumentsOfVersion1 {
  jint version;
  char** properties;
  jint check_source;
  jint native_stack_bytes;
  jint java_stack_bytes;
};

}  // namespace

extern "C" JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  const jint version = static_cast<JavaVMInitArgs*>(arguments)->version;
  if (version == JNI_VERSION_1_1) {
    auto& old = *static_cast<ArgumentsOfVersion1*>(arguments);
    old.version = JNI_VERSION_1_2;  // the nearest that is supported
    old.java_stack_bytes =
        tuning::kThreadStackBytes * tuning::kMachineStackFactor + tuning::kMachineStackReserveBytes;
  }
  return is_supported(version) ? JNI_OK : JNI_ERR;
}

extern "C" JNIEXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* untyped_arguments) {
  const auto& arguments = *static_cast<const JavaVMInitArgs*>(untyped_arguments);
  if (!is_supported(arguments.version)) return JNI_EVERSION;
  if (Life found = Life::Unborn; !life.compare_exchange_strong(found, Life::Starting))
    return found == Life::Destroyed ? JNI_ERR : JNI_EEXIST;
  if (const jint status = configure(arguments); status != JNI_OK) {
    life = Life::Unborn;
    return status;
  }
  pthread_key_create(&rounds_until_detach, count_down_to_detach);
  *vm = java_vm = &the_vm;
  Thread& thread = start_vm();
  life = Life::Running;
  return return_to_native(thread, env);
}

extern "C" JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  const bool exists = life == Life::Starting ? java_vm != nullptr : life == Life::Running;
  if (count) *count = exists ? 1 : 0;
  if (exists && capacity > 0) *vms = java_vm;
  return JNI_OK;
}

}  // namespace tamp
