// The heap as JVMTI describes it: references of several kinds, and numbered fields.
// The caller has stopped all threads, and has collected since.
#pragma once

#include <functional>

#include "runtime/meta/field.h"
#include "runtime/object/object.h"
#include "runtime/tooling/jvmti/abi.h"

namespace tamp::jvmti {

struct HeapReference {
  jvmtiHeapReferenceKind kind;
  Object* from;  // null for a root
  Object& to;
  jvmtiHeapReferenceInfo info = {};  // without the thread's tag
  Object* thread = nullptr;          // for a local
};

enum class Course : uint8_t { Follow, Ignore, Abort };

// Starts at `first`, or else at the roots. `arrive` sees each object that is followed, once, and may say
// false to abort.
void follow_references(Object* first, const std::function<Course(const HeapReference&)>& report,
                       const std::function<bool(Object&)>& arrive);

// An object's fields or, for a class, its static ones, each with JVMTI's index.
void for_each_numbered_field(Object& object, const std::function<void(const Field&, jint)>& visit);

}  // namespace tamp::jvmti
