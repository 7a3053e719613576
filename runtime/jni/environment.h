// A thread's JNIEnv, and the two crossings between the VM and native code.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/jni/references.h"
#include "runtime/object/roots.h"
#include "runtime/vm/thread.h"

struct JNIEnv_;  // jni.h calls these JNIEnv and JavaVM
struct JavaVM_;
struct JNINativeInterface_;

namespace tamp {

// What a JNIEnv* points to. The collector scans it and its list of local references.
struct JniEnvironment {
  const JNINativeInterface_* functions;
  Thread* thread;
  Object** locals;  // null beyond `local_count`
  uint32_t local_count;
  uint32_t local_capacity;
  uint32_t frame_start;          // the first local of the innermost frame
  RootVector<Object*> monitors;  // one entry for each MonitorEnter that is still in force

  static JniEnvironment& of(Thread& thread) { return thread.jni ? *thread.jni : create(thread); }
  static JniEnvironment& of(JNIEnv_* env) { return *reinterpret_cast<JniEnvironment*>(env); }
  static void release(Thread& thread);  // when the thread ends; it leaves those monitors
  JNIEnv_* env() { return reinterpret_cast<JNIEnv_*>(this); }

  void drop_locals_from(uint32_t first) {
    while (local_count > first) locals[--local_count] = nullptr;
  }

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
  explicit NativeCall(Thread& thread)
      : jni_(JniEnvironment::of(thread)),
        outer_count_(jni_.local_count),
        outer_frame_(std::exchange(jni_.frame_start, outer_count_)),
        outside_(thread) {}
  ~NativeCall() {
    jni_.drop_locals_from(outer_count_);
    jni_.frame_start = outer_frame_;
  }

  JNIEnv_* env() { return jni_.env(); }

 private:
  JniEnvironment& jni_;
  uint32_t outer_count_;
  uint32_t outer_frame_;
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
