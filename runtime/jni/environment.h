// A thread's JNIEnv, and the two crossings between the VM and native code.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/jni/references.h"
#include "runtime/vm/threads/thread.h"

struct JNIEnv_;  // jni.h calls these JNIEnv and JavaVM
struct JavaVM_;
struct JNINativeInterface_;

namespace tamp {

// What a JNIEnv* points to.
struct JniEnvironment {
  const JNINativeInterface_* functions;
  Thread* thread;
  size_t frame_start;  // of the innermost frame, in `Thread::local_references`

  static JniEnvironment& of(Thread& thread) { return thread.jni ? *thread.jni : create(thread); }
  static JniEnvironment& of(JNIEnv_* env) { return *reinterpret_cast<JniEnvironment*>(env); }
  static void release(Thread& thread);  // when the thread ends
  // Native code may remember it for each system thread, so a continuation borrows its carrier's.
  static void take_back(Thread& resumer, Thread& continuation);
  JNIEnv_* env() { return reinterpret_cast<JNIEnv_*>(this); }

 private:
  static JniEnvironment& create(Thread& thread);
};

inline JavaVM_* java_vm = nullptr;  // the launcher sets it before the VM starts

// Brackets a call to native code: the local references that it creates die with this scope.
//
//   NativeCall call(thread);
//   function(call.env(), ...);  // afterwards, thread.pending_exception says whether it threw
class NativeCall {
 public:
  [[gnu::always_inline]] explicit NativeCall(Thread& thread, CallerHolds holds = CallerHolds::Objects)
      : frame_(thread), outside_(thread, holds) {}

  JNIEnv_* env() { return frame_.jni.env(); }

 private:
  struct LocalFrame {
    explicit LocalFrame(Thread& thread)
        : jni(JniEnvironment::of(thread)),
          start(thread.local_references.size()),
          outer_start(std::exchange(jni.frame_start, start)) {}
    ~LocalFrame() {
      std::vector<Object*>& locals = jni.thread->local_references;
      locals.erase(locals.begin() + static_cast<ptrdiff_t>(start), locals.end());
      jni.frame_start = outer_start;
    }

    JniEnvironment& jni;
    size_t start, outer_start;
  };

  LocalFrame frame_;
  OutsideJava outside_;
};

// Runs the body of a JNI or JVM_* function. `body` takes the Thread and returns a Result. Native code gets a
// local reference for an object, and zero if the body threw. An exception that was pending is set aside
// meanwhile, and stays pending unless the body throws another.
//
//   return enter_vm(env, [&](Thread& thread) { return new_string(thread, text); });
template <typename Body>
auto enter_vm(JNIEnv_* env, Body body) {
  Thread& thread = *JniEnvironment::of(env).thread;
  const InsideJava inside(thread);
  Object* earlier = thread.take_exception();
  auto result = body(thread);
  if (result.ok()) thread.pending_exception = earlier;
  if constexpr (std::is_convertible_v<decltype(result.value()), Object*>) {
    return new_local_reference(thread, result.value());
  } else {
    return result.value();
  }
}

}  // namespace tamp
