// What the operating system gives this process: time, processors and memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <span>

namespace tamp {

inline constexpr int64_t kNanosPerMilli = 1'000'000, kNanosPerSecond = 1'000'000'000;

int64_t read_clock(clockid_t clock);                    // in nanoseconds; -1 if there is no such clock
enum class CpuClock : uint8_t { User = 1, Total = 2 };  // Linux's numbers
inline clockid_t cpu_clock(int system_thread_id, CpuClock clock) {
  constexpr int kPerThread = 4;
  return ~system_thread_id << 3 | kPerThread | static_cast<int>(clock);
}
inline int64_t cpu_nanos(int system_thread_id, CpuClock clock) {
  return system_thread_id == 0 ? 0 : read_clock(cpu_clock(system_thread_id, clock));
}
inline int64_t monotonic_nanos() { return read_clock(CLOCK_MONOTONIC); }

// Both respect the limits of a container, and the second also `address_space_limit`.
int available_processors();
size_t available_memory();
size_t address_space_limit();  // `ulimit -v` or `-d`; SIZE_MAX if there is none

size_t default_heap_limit();  // without -Xmx

std::span<std::byte> own_machine_stack();

// Zeroed pages that cost nothing until they are touched; null if the system refuses.
void* map_lazily(size_t bytes);
void unmap(void* pages, size_t bytes);

// Ends the process with a message, where the VM cannot do without memory and cannot throw either.
[[noreturn]] void exit_for_lack_of_memory(const char* purpose);

}  // namespace tamp
