// Views of Java objects. An object does not move while a C++ frame points to it or into it, so C++ code holds
// plain pointers there. The collector does not see malloc memory, globals or thread_local variables: see
// runtime/heap/roots.h.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <type_traits>

#include "runtime/base/java_types.h"
#include "runtime/object/layout.h"
#include "runtime/object/lock_word.h"

namespace tamp {

struct Array;
struct Class;
struct Object;

// A reference in an object is no C++ pointer, and only a HeapRef may touch it.
template <typename T>
inline constexpr bool kIsReference = std::is_same_v<T, Object*> || std::is_same_v<T, Array*>;
template <typename T>
inline constexpr bool kIsReference<std::atomic<T>> = kIsReference<T>;

struct Object {
  uint32_t class_address;
  std::atomic<uint32_t> lock;  // see lock_word.h

  Class& type() const { return *reinterpret_cast<Class*>(uintptr_t{class_address}); }
  bool has_flag(uint32_t flag) const { return (lock.load(std::memory_order_relaxed) & flag) != 0; }

  jint identity_hash() {
    const uint32_t hash = lock.load(std::memory_order_relaxed) & lock_word::kHash;
    return static_cast<jint>(hash != 0 ? hash : assign_identity_hash());
  }

  template <typename T>
  requires(!kIsReference<T>) T& at(size_t offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset);
  }
  Array& as_array() { return *reinterpret_cast<Array*>(this); }

 private:
  uint32_t assign_identity_hash();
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
