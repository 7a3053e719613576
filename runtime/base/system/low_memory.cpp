#include "runtime/base/system/low_memory.h"

#include <sys/mman.h>

#include <atomic>
#include <utility>

#include "runtime/base/java_types.h"
#include "runtime/base/spin_lock.h"
#include "runtime/base/system/machine.h"
#include "runtime/base/tuning.h"

namespace tamp {
namespace {

constinit SpinLock lock;
char* next = nullptr;
size_t remaining = 0;
std::atomic<size_t> in_use = 0;

}  // namespace

// It will all be written soon, and one call that populates it is cheaper than a fault for each page.
char* map_low_memory(size_t bytes) {
  void* region = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT | MAP_POPULATE, -1, 0);
  if (region == MAP_FAILED) exit_for_lack_of_memory("class metadata");
  return static_cast<char*>(region);
}

void* allocate_low_memory(size_t bytes) {
  bytes = align_up(bytes, 8);
  in_use += bytes;
  if (bytes > tuning::kLowMemoryRegionBytes / 4) return map_low_memory(bytes);

  const SpinLock::Guard guard(lock);
  if (bytes > remaining) {
    next = map_low_memory(tuning::kLowMemoryRegionBytes);
    remaining = tuning::kLowMemoryRegionBytes;
  }
  remaining -= bytes;
  return std::exchange(next, next + bytes);
}

size_t low_memory_in_use() { return in_use; }

}  // namespace tamp
