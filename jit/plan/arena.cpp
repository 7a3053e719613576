#include "jit/plan/arena.h"

#include <algorithm>

#include "runtime/base/spin_lock.h"

namespace tamp::jit {

struct Arena::Chunk {
  static constexpr size_t kUsualBytes = size_t{512} << 10;

  Chunk* older;
  size_t bytes;
};

// Kept from earlier compilations, or each would wait for the kernel to provide fresh pages.
class Arena::SpareChunks {
 public:
  static Chunk* take(size_t bytes) {
    if (const SpinLock::Guard guard(lock_); bytes <= Chunk::kUsualBytes && newest_ != nullptr) {
      count_--;
      return std::exchange(newest_, newest_->older);
    }
    bytes = std::max(bytes, Chunk::kUsualBytes);
    return new (operator new(sizeof(Chunk) + bytes)) Chunk{nullptr, bytes};
  }

  static void give_back(Chunk* chunk) {
    if (const SpinLock::Guard guard(lock_); chunk->bytes == Chunk::kUsualBytes && count_ < kMostChunks) {
      count_++;
      chunk->older = std::exchange(newest_, chunk);
      return;
    }
    operator delete(chunk);
  }

 private:
  static constexpr size_t kMostChunks = 16;

  static inline SpinLock lock_;
  static inline Chunk* newest_ = nullptr;
  static inline size_t count_ = 0;
};

// The oldest chunk goes back last, so the next compilation starts in memory that is still in the cache.
Arena::~Arena() {
  while (chunks_ != nullptr) SpareChunks::give_back(std::exchange(chunks_, chunks_->older));
  current = outer_;
}

void Arena::add_chunk(size_t bytes) {
  Chunk* chunk = SpareChunks::take(bytes);
  chunk->older = std::exchange(chunks_, chunk);
  next_ = reinterpret_cast<char*>(chunk + 1);
  end_ = next_ + chunk->bytes;
}

}  // namespace tamp::jit
