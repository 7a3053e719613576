// Views of Java objects. The collector scans stacks conservatively and moves nothing, so C++ code holds plain
// pointers. It does not see malloc memory, globals or thread_local variables: see roots.h.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/base/java_types.h"
#include "runtime/object/layout.h"

namespace tamp {

struct Class;
struct Array;

struct Object {
  uint32_t class_address;
  std::atomic<uint32_t> lock;

  Class& type() const { return *reinterpret_cast<Class*>(uintptr_t{class_address}); }
  jint identity_hash() const {
    return static_cast<jint>(reinterpret_cast<uintptr_t>(this) * layout::kHashMultiplier >>
                             layout::kHashShift);
  }

  template <typename T>
  T& at(size_t offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset);
  }
  Array& as_array() { return *reinterpret_cast<Array*>(this); }
};

struct Array : Object {
  jint length;

  template <typename T>
  T* data() {
    return &at<T>(layout::kArrayElements);
  }
  template <typename T>
  std::span<T> elements() {
    return {data<T>(), static_cast<size_t>(length)};
  }
};

static_assert(sizeof(Object) == layout::kFirstField);

}  // namespace tamp
