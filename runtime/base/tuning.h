// Thresholds and sizes, each beside the reason for its value.
#pragma once

#include <cstddef>

namespace tamp::tuning {

// --- Tiers ---

// Compiling is cheap, so this is mostly the time that a profile needs to see the paths a method takes.
inline constexpr int kCallsBeforeCompiling = 500;
// A loop is compiled, and entered by on-stack replacement, after `count` times this many iterations.
inline constexpr int kIterationsPerCall = 20;

// --- Threads ---

inline constexpr size_t kThreadStackBytes = size_t{1} << 20;  // as with `java`

}  // namespace tamp::tuning
