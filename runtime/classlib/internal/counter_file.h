// The counters that `jps` and `jstat` read: a file /tmp/hsperfdata_USER/PID that the process keeps mapped.
// Only its user can read it. Where it cannot be made safely, the counters stay in private memory.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tamp::counter_file {

// In the numbers of the format.
enum class Units : uint8_t { None = 1, Bytes, Ticks, Events, Text, Hertz };
enum class Variability : uint8_t { Constant = 1, Monotonic, Variable };

// The counters begin in private memory, so that a short run pays for no file. This comes before any of them.
void create();
void publish();  // once those are there that tools expect
void remove();

// A counter is never freed. These are safe on any thread.
int64_t& add_number(std::string_view name, Units units, Variability variability, int64_t value);
std::span<char> add_text(std::string_view name, Variability variability, std::string_view text,
                         size_t capacity);

// This process's counters for 0. Empty if there are none, or they may not be read.
std::span<char> map_counters_of(int process);
void unmap_counters(std::span<char> counters);

}  // namespace tamp::counter_file
