// Memory for classes, methods and all that hangs off them. It lies below 2 GB, is zeroed, is not scanned by
// the collector, and is freed only as a whole, with its owner (see class_owner.h).
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "runtime/base/spin_lock.h"

namespace tamp {

class MetadataArena {
 public:
  void* allocate(size_t bytes);  // 8-byte aligned; safe on any thread

  // No destructor will run.
  template <typename T, typename... Arguments>
  T* create(Arguments&&... arguments) {
    return new (allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
  }

  template <typename T>
  std::span<T> create_array(size_t count) {
    T* first = static_cast<T*>(allocate(count * sizeof(T)));
    for (size_t i = 0; i < count; i++) new (first + i) T();
    return {first, count};
  }

  static size_t bytes_in_use();  // by all arenas

  // --- -XX:MaxMetaspaceSize limits only what defining classes takes, and not what running them adds ---

  void charge_for_class(size_t bytes);  // until the arena is freed
  static size_t limit();                // on the charges of all arenas
  static bool has_room_for_class(size_t bytes);

  // --- An arena can be freed only if it lies in a home, which is its own first chunk ---

  static constexpr size_t kHomeBytes = 1000;
  static void* new_home();
  void settle_in(void* home, size_t bytes_taken);
  // Frees the arena itself too.
  void free();
  // The home of the arena that an address lies in, or null. It takes any number, and no lock.
  static void* home_of(uintptr_t address);
  static size_t freeable_bytes();

 private:
  struct Chunk;

  size_t chunk_bytes() const;
  char* new_chunk(size_t bytes);

  Chunk* newest_chunk_ = nullptr;  // null if the arena cannot be freed
  char* next_ = nullptr;
  char* limit_ = nullptr;
  size_t total_bytes_ = 0;
  size_t charged_bytes_ = 0;
  SpinLock lock_;
};

}  // namespace tamp
