// References to Java objects from outside the heap. The collector sees the stacks and what is declared
// here; it does not see malloc memory, metadata or globals. All of this is safe on any thread,
// and none of it takes room in the Java heap or fails with OutOfMemoryError.
#pragma once

#include <cstddef>
#include <vector>

namespace tamp {

struct Object;

// A slot that keeps its object alive and in place. Its owner reads and writes it with plain accesses.
Object** new_strong_root(Object* object);
void delete_strong_root(Object** root);

// A slot that becomes null once its object is beyond the reach even of finalizers, as a JNI weak reference
// does. It follows the object if that moves. Both happen at a safepoint, so a plain read inside Java is safe.
Object** new_weak_root(Object* object);
void delete_weak_root(Object** root);

// For an object that a global variable points to.
template <typename T>
T* keep_forever(T* object) {
  new_strong_root(object);
  return object;
}

// Zeroed memory, every word of which is a root until it is freed. A pointer to metadata keeps its class.
void* allocate_root_memory(size_t bytes);
void free_root_memory(void* memory);

template <typename T>
struct RootAllocator {
  using value_type = T;

  RootAllocator() = default;
  template <typename U>
  explicit RootAllocator(const RootAllocator<U>& /*unused*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_root_memory(count * sizeof(T))); }
  void deallocate(T* memory, size_t /*count*/) { free_root_memory(memory); }
  bool operator==(const RootAllocator&) const = default;
};

// A vector whose elements may be, or hold, pointers to objects. Its spare capacity is scanned too.
template <typename T>
using RootVector = std::vector<T, RootAllocator<T>>;

}  // namespace tamp
