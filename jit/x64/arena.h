// Memory for one compilation, freed all at once.
#pragma once

#include <memory_resource>
#include <span>

namespace tamp::jit {

class Arena {
 public:
  // No destructor will run.
  template <typename T>
  T* create(const T& value) {
    return new (memory_.allocate(sizeof(T), alignof(T))) T(value);
  }

  // Uninitialised.
  template <typename T>
  T* allocate(size_t count) {
    return static_cast<T*>(memory_.allocate(count * sizeof(T), alignof(T)));
  }

 private:
  static constexpr size_t kFirstChunkBytes = size_t{32} << 10;
  std::pmr::monotonic_buffer_resource memory_{kFirstChunkBytes};
};

}  // namespace tamp::jit
