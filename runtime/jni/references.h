// The references that native code holds. A local reference is the object's own address, and the thread lists
// it to keep it alive and in place. A global or weak reference is the tagged address of a cell.
#pragma once

#include <cstdint>

class _jobject;  // jni.h makes `jobject` a pointer to this

namespace tamp {

struct Object;
struct Thread;

enum class JniReferenceKind : uint8_t { Local, Global, Weak };  // the low bits of a reference

inline JniReferenceKind jni_reference_kind(_jobject* reference) {
  return static_cast<JniReferenceKind>(reinterpret_cast<uintptr_t>(reference) & 3);
}

Object* object_in_cell(_jobject* global_or_weak);

// Null for a null reference, and for a weak one whose object is gone.
inline Object* object_of(_jobject* reference) {
  return jni_reference_kind(reference) == JniReferenceKind::Local ? reinterpret_cast<Object*>(reference)
                                                                  : object_in_cell(reference);
}

_jobject* new_local_reference(Thread& thread, Object* object);  // null for null

}  // namespace tamp
