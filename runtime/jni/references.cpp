#include "runtime/jni/references.h"

#include "runtime/heap/roots.h"
#include "runtime/jni/function_table.h"

namespace tamp {
namespace {

jobject tagged(Object** cell, JniReferenceKind kind) {
  return reinterpret_cast<jobject>(reinterpret_cast<uintptr_t>(cell) + static_cast<uintptr_t>(kind));
}

Object** cell_of(jobject reference) {
  return reinterpret_cast<Object**>(reinterpret_cast<uintptr_t>(reference) -
                                    static_cast<uintptr_t>(jni_reference_kind(reference)));
}

jobject new_reference(JNIEnv* env, jobject other) { return local(env, object_of(other)); }

jboolean is_same_object(JNIEnv* /*env*/, jobject first, jobject second) {
  return object_of(first) == object_of(second);
}

jobject new_global_reference(JNIEnv* /*env*/, jobject other) {
  Object* object = object_of(other);
  return object ? tagged(new_strong_root(object), JniReferenceKind::Global) : nullptr;
}

jobject new_weak_reference(JNIEnv* /*env*/, jobject other) {
  Object* object = object_of(other);
  return object ? tagged(new_weak_root(object), JniReferenceKind::Weak) : nullptr;
}

// Any entry for the same object will do. An argument has none: the caller's frame keeps it.
void delete_local_reference(JNIEnv* env, jobject reference) {
  Thread& thread = thread_of(env);
  std::vector<Object*>& locals = thread.local_references;
  for (size_t i = locals.size(); reference && i-- > thread.jni->frame_start;) {
    if (locals[i] != reinterpret_cast<Object*>(reference)) continue;
    locals[i] = locals.back();
    return locals.pop_back();
  }
}

void delete_global_reference(JNIEnv* /*env*/, jobject global_or_weak) {
  const JniReferenceKind kind = jni_reference_kind(global_or_weak);
  if (kind == JniReferenceKind::Global) delete_strong_root(cell_of(global_or_weak));
  if (kind == JniReferenceKind::Weak) delete_weak_root(cell_of(global_or_weak));
}

// A pushed frame follows a marker in the list: the start of the frame around it, as an odd number.
jint push_local_frame(JNIEnv* env, jint capacity) {
  if (capacity < 0) return JNI_ERR;
  JniEnvironment& jni = JniEnvironment::of(env);
  std::vector<Object*>& locals = jni.thread->local_references;
  locals.push_back(reinterpret_cast<Object*>(2 * jni.frame_start + 1));
  jni.frame_start = locals.size();
  return JNI_OK;
}

jobject pop_local_frame(JNIEnv* env, jobject result) {
  JniEnvironment& jni = JniEnvironment::of(env);
  std::vector<Object*>& locals = jni.thread->local_references;
  const uintptr_t marker = jni.frame_start ? reinterpret_cast<uintptr_t>(locals[jni.frame_start - 1]) : 0;
  if (marker % 2 == 1) {
    locals.resize(jni.frame_start - 1);
    jni.frame_start = marker / 2;
  }
  return local(env, object_of(result));
}

jobjectRefType reference_type(JNIEnv* /*env*/, jobject reference) {
  switch (jni_reference_kind(reference)) {
    case JniReferenceKind::Local: return reference ? JNILocalRefType : JNIInvalidRefType;
    case JniReferenceKind::Global: return JNIGlobalRefType;
    case JniReferenceKind::Weak: return JNIWeakGlobalRefType;
  }
  return JNIInvalidRefType;
}

}  // namespace

JniEnvironment& JniEnvironment::create(Thread& thread) {
  thread.jni =
      thread.continuation != nullptr ? &of(*thread.platform) : new JniEnvironment{&jni_functions.table};
  thread.jni->thread = &thread;
  return *thread.jni;
}

void JniEnvironment::take_back(Thread& resumer, Thread& continuation) {
  if (JniEnvironment* lent = std::exchange(continuation.jni, nullptr)) lent->thread = &resumer;
}

void JniEnvironment::release(Thread& thread) { delete std::exchange(thread.jni, nullptr); }

Object* object_in_cell(jobject global_or_weak) { return *cell_of(global_or_weak); }

jobject new_local_reference(Thread& thread, Object* object) {
  if (object) thread.local_references.push_back(object);
  return reinterpret_cast<jobject>(object);
}

void add_reference_functions(JNINativeInterface_& table) {
  table.NewLocalRef = inside_java<new_reference>;
  table.NewGlobalRef = inside_java<new_global_reference>;
  table.NewWeakGlobalRef = inside_java<new_weak_reference>;
  table.DeleteLocalRef = inside_java<delete_local_reference>;
  table.DeleteGlobalRef = table.DeleteWeakGlobalRef = inside_java<delete_global_reference>;
  table.EnsureLocalCapacity = [](JNIEnv*, jint capacity) { return capacity < 0 ? JNI_ERR : JNI_OK; };
  table.PushLocalFrame = inside_java<push_local_frame>;
  table.PopLocalFrame = inside_java<pop_local_frame>;
  table.IsSameObject = inside_java<is_same_object>;
  table.GetObjectRefType = reference_type;
}

}  // namespace tamp
