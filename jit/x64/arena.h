// Memory for one compilation, freed all at once.
#pragma once

#include <memory_resource>

namespace tamp::jit {

// One exists at a time, under the compiler's lock, so they all start in one buffer that stays in the cache.
class Arena {
 public:
  // No destructor will run.
  template <typename T>
  T* create(const T& value) {
    return new (allocate<T>(1)) T(value);
  }

  // Uninitialised.
  template <typename T>
  T* allocate(size_t count) {
    return static_cast<T*>(memory_.allocate(count * sizeof(T), alignof(T)));
  }

 private:
  class Memory final : public std::pmr::monotonic_buffer_resource {  // final, so that its calls are inlined
    using monotonic_buffer_resource::monotonic_buffer_resource;
  };

  static inline char first_buffer[size_t{256} << 10];
  Memory memory_{first_buffer, sizeof(first_buffer)};
};

}  // namespace tamp::jit
