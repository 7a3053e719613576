#include "runtime/meta/metadata.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "runtime/base/free_ranges.h"
#include "runtime/base/java_types.h"
#include "runtime/base/options.h"
#include "runtime/base/system/low_memory.h"
#include "runtime/base/system/machine.h"
#include "runtime/base/tuning.h"

namespace tamp {

// Ends each chunk that can be freed, so that a pointer just past an allocation still lies in its chunk.
struct MetadataArena::Chunk {
  Chunk* older;
  size_t bytes;

  char* start() { return reinterpret_cast<char*>(this + 1) - bytes; }
};

namespace {

constexpr size_t kUnitBytes = 1024;  // such chunks are made of whole units
constexpr size_t kPageBytes = 4096;
constexpr uintptr_t kLowMemoryEnd = uintptr_t{1} << 31;

// Its memory stays mapped, since a dead object that has not been swept may still name its class.
class ChunkPool {
 public:
  // Zeroed. Without a `home` it is its own.
  char* take(size_t bytes, void* home) {
    const SpinLock::Guard guard(lock_);
    std::optional<uintptr_t> start = unused_.take(bytes);
    while (!start) {
      grow(align_up(std::max(bytes, tuning::kLowMemoryRegionBytes), kPageBytes));
      start = unused_.take(bytes);
    }
    auto* memory = reinterpret_cast<char*>(*start);
    set_home(memory, bytes, home != nullptr ? home : memory);
    bytes_in_use_ += bytes;
    return memory;
  }

  void give_back(char* memory, size_t bytes) {
    std::memset(memory, 0, bytes);
    const SpinLock::Guard guard(lock_);
    set_home(memory, bytes, nullptr);
    unused_.add(reinterpret_cast<uintptr_t>(memory), bytes);
    bytes_in_use_ -= bytes;
  }

  void* home_of(uintptr_t address) const {
    if (address < lowest_.load(std::memory_order_relaxed) || address >= end_.load(std::memory_order_relaxed))
      return nullptr;
    return reinterpret_cast<void*>(uintptr_t{homes_[address / kUnitBytes]});
  }

  size_t bytes_in_use() const { return bytes_in_use_; }

 private:
  void grow(size_t bytes) {
    if (homes_ == nullptr)
      homes_ = static_cast<uint32_t*>(map_lazily(kLowMemoryEnd / kUnitBytes * sizeof *homes_));
    if (homes_ == nullptr) exit_for_lack_of_memory("class metadata");
    const auto start = reinterpret_cast<uintptr_t>(map_low_memory(bytes));
    unused_.add(start, bytes);
    lowest_ = std::min(lowest_.load(), start);
    end_ = std::max(end_.load(), start + bytes);
  }

  void set_home(const char* memory, size_t bytes, const void* home) {
    std::fill_n(homes_ + reinterpret_cast<uintptr_t>(memory) / kUnitBytes, bytes / kUnitBytes,
                static_cast<uint32_t>(reinterpret_cast<uintptr_t>(home)));
  }

  SpinLock lock_;
  FreeRanges unused_;
  uint32_t* homes_ = nullptr;  // for each unit
  std::atomic<uintptr_t> lowest_ = kLowMemoryEnd, end_ = 0;
  std::atomic<size_t> bytes_in_use_ = 0;
};

// A collection asks for its size before it stops other threads, so it is never made while they are stopped.
ChunkPool& pool() {
  static auto& the_pool = *new ChunkPool();
  return the_pool;
}

std::atomic<size_t> all_charged_bytes = 0;

// Of all metadata. It leaves room for what the classes that exist will still need, since that cannot fail.
size_t capacity() {
  constexpr size_t kMostBytes = size_t{768} << 20;  // of the 1 GB that Linux maps below 2 GB
  static const size_t bytes = std::min(kMostBytes, address_space_limit() / 8);
  return bytes;
}

}  // namespace

void* MetadataArena::allocate(size_t bytes) {
  bytes = align_up(bytes, 8);
  const SpinLock::Guard guard(lock_);
  total_bytes_ += bytes;
  if (bytes > static_cast<size_t>(limit_ - next_)) {
    // What is left of the larger of two chunks serves later requests.
    const size_t wanted = bytes > chunk_bytes() / 4 ? bytes : chunk_bytes() - sizeof(Chunk);
    char* start = new_chunk(wanted);
    char* limit = newest_chunk_ != nullptr ? reinterpret_cast<char*>(newest_chunk_) : start + wanted;
    if (limit - (start + bytes) < limit_ - next_) return start;
    next_ = start;
    limit_ = limit;
  }
  return std::exchange(next_, next_ + bytes);
}

// Chunks grow with the arena, so that a loader with one class wastes little.
size_t MetadataArena::chunk_bytes() const {
  return total_bytes_ > 2 * tuning::kLargeMetadataChunkBytes ? tuning::kLargeMetadataChunkBytes
                                                             : tuning::kSmallMetadataChunkBytes;
}

char* MetadataArena::new_chunk(size_t bytes) {
  if (newest_chunk_ == nullptr) return static_cast<char*>(allocate_low_memory(bytes));
  bytes = align_up(bytes + sizeof(Chunk), kUnitBytes);
  char* start = pool().take(bytes, home_of(reinterpret_cast<uintptr_t>(this)));
  newest_chunk_ = new (start + bytes - sizeof(Chunk)) Chunk{newest_chunk_, bytes};
  return start;
}

void* MetadataArena::new_home() { return pool().take(kUnitBytes, nullptr); }

void MetadataArena::settle_in(void* home, size_t bytes_taken) {
  static_assert(kHomeBytes + sizeof(Chunk) <= kUnitBytes);
  next_ = static_cast<char*>(home) + align_up(bytes_taken, 8);
  limit_ = static_cast<char*>(home) + kUnitBytes - sizeof(Chunk);
  newest_chunk_ = new (limit_) Chunk{nullptr, kUnitBytes};
}

void MetadataArena::free() {
  all_charged_bytes -= charged_bytes_;
  for (Chunk* chunk = newest_chunk_; chunk != nullptr;) {
    Chunk* freed = std::exchange(chunk, chunk->older);
    pool().give_back(freed->start(), freed->bytes);
  }
}

void* MetadataArena::home_of(uintptr_t address) { return pool().home_of(address); }

size_t MetadataArena::freeable_bytes() { return pool().bytes_in_use(); }

size_t MetadataArena::bytes_in_use() { return low_memory_in_use() + freeable_bytes(); }

void MetadataArena::charge_for_class(size_t bytes) {
  const SpinLock::Guard guard(lock_);
  charged_bytes_ += bytes;
  all_charged_bytes += bytes;
}

size_t MetadataArena::limit() { return std::min(options.max_metadata_bytes, capacity()); }

bool MetadataArena::has_room_for_class(size_t bytes) {
  return all_charged_bytes + bytes <= limit() && bytes_in_use() + bytes <= capacity();
}

}  // namespace tamp
