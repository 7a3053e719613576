// Memory for one compilation, freed all at once. While an Arena lives it is its thread's current one.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <utility>
#include "runtime/base/java_types.h"

namespace tamp::jit {

class Arena {
 public:
  Arena() : outer_(std::exchange(current, this)) {}
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // No destructor will run.
  template <typename T>
  T* create(const T& value) {
    return new (allocate<T>(1)) T(value);
  }

  // Uninitialised.
  template <typename T>
  T* allocate(size_t count) {
    static_assert(alignof(T) <= kAlignment);
    const size_t bytes = bytes_for<T>(count);
    if (bytes > static_cast<size_t>(end_ - next_)) [[unlikely]]
      add_chunk(bytes);
    next_ += bytes;
    return reinterpret_cast<T*>(next_ - bytes);
  }

  // It has an effect only on the latest allocation, or on the tail of that.
  template <typename T>
  void give_back(T* first, size_t count) {
    if (reinterpret_cast<char*>(first) + bytes_for<T>(count) == next_) next_ = reinterpret_cast<char*>(first);
  }

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Arena* current = nullptr;

 private:
  static constexpr size_t kAlignment = 8;

  struct Chunk;
  class SpareChunks;

  template <typename T>
  static size_t bytes_for(size_t count) {
    return align_up(count * sizeof(T), kAlignment);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
  }
  void add_chunk(size_t bytes);

  Arena* const outer_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  Chunk* chunks_ = nullptr;
};

inline Arena& arena() { return *Arena::current; }

template <typename T>
struct ArenaAllocator {
  using value_type = T;

  ArenaAllocator() = default;
  template <typename U>
  ArenaAllocator(const ArenaAllocator<U>& /*unused*/) {}

  T* allocate(size_t count) { return arena().allocate<T>(count); }
  void deallocate(T* first, size_t count) { arena().give_back(first, count); }
  bool operator==(const ArenaAllocator&) const = default;
};

// It must not outlive the compilation.
template <typename T>
using ArenaVector = std::vector<T, ArenaAllocator<T>>;

}  // namespace tamp::jit
