#include "runtime/object/metadata.h"

#include "runtime/base/java_types.h"
#include "runtime/base/low_memory.h"
#include "runtime/base/tuning.h"

namespace tamp {

void* MetadataArena::allocate(size_t bytes) {
  bytes = align_up(bytes, 8);
  const SpinLock::Guard guard(lock_);
  total_bytes_ += bytes;
  if (bytes > static_cast<size_t>(limit_ - next_)) {
    if (bytes > chunk_bytes() / 4) return allocate_low_memory(bytes);
    next_ = static_cast<char*>(allocate_low_memory(chunk_bytes()));
    limit_ = next_ + chunk_bytes();
  }
  return std::exchange(next_, next_ + bytes);
}

// Chunks grow with the arena, so that a loader with one class wastes little.
size_t MetadataArena::chunk_bytes() const {
  return total_bytes_ > 2 * tuning::kLargeMetadataChunkBytes ? tuning::kLargeMetadataChunkBytes
                                                             : tuning::kSmallMetadataChunkBytes;
}

size_t MetadataArena::bytes_in_use() { return low_memory_in_use(); }

}  // namespace tamp
