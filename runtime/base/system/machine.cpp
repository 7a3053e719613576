#include "runtime/base/system/machine.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "runtime/base/java_types.h"
#include "runtime/base/options.h"
#include "runtime/base/system/cgroup.h"

namespace tamp {
namespace {

size_t soft_limit(int resource) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

}  // namespace

int64_t read_clock(clockid_t clock) {
  timespec time = {};
  return clock_gettime(clock, &time) == 0 ? time.tv_sec * kNanosPerSecond + time.tv_nsec : -1;
}

int available_processors() {
  if (options.processor_count > 0) return options.processor_count;
  static const double quota = options.respect_container_limits ? std::ceil(Cgroup().processors()) : INFINITY;
  cpu_set_t allowed;
  const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                         : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::min(quota, static_cast<double>(count)));
}

size_t available_memory() {
  if (options.available_memory_bytes != 0) return options.available_memory_bytes;
  const auto physical = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const double mappable = static_cast<double>(address_space_limit()) / 2;  // the rest is never touched
  const double granted = options.respect_container_limits ? Cgroup().memory_bytes() : INFINITY;
  return static_cast<size_t>(std::min({physical, mappable, granted}));
}

// Nearly all that tamp maps is private and writable, and so counts as data too.
size_t address_space_limit() { return std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)); }

// As with `java`, a small container gives up to half of its memory, or what -XX:MinRAMPercentage says.
size_t default_heap_limit() {
  constexpr size_t kSmallHeapBytes = size_t{128} << 20, kStepBytes = size_t{1} << 20;
  const auto memory = static_cast<double>(available_memory());
  const auto share = [&](double percent) { return static_cast<size_t>(memory * percent / 100); };
  const size_t small_share = share(options.small_heap_percent.value_or(50));
  const size_t least = std::min({kSmallHeapBytes, small_share, address_space_limit() / 8});
  size_t limit = std::max(share(options.max_heap_percent), least);
  if (options.small_heap_percent && small_share < kSmallHeapBytes) limit = small_share;
  if (options.max_default_heap_bytes != 0) limit = std::min(limit, options.max_default_heap_bytes);
  return align_up(std::max(limit, 2 * kStepBytes), kStepBytes);
}

std::span<std::byte> own_machine_stack() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t bytes = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return {static_cast<std::byte*>(lowest), bytes};
}

void* map_lazily(size_t bytes) {
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void unmap(void* pages, size_t bytes) { munmap(pages, bytes); }

void exit_for_lack_of_memory(const char* purpose) {
  std::fprintf(stderr, "Error: the system has no more memory for %s", purpose);
  if (const size_t limit = address_space_limit(); limit != SIZE_MAX)
    std::fprintf(stderr, " (ulimit -%c is %zu MB)", limit == soft_limit(RLIMIT_AS) ? 'v' : 'd', limit >> 20);
  std::fputc('\n', stderr);
  _exit(1);
}

}  // namespace tamp
