// The heap's thresholds and sizes, each beside the reason for its value.
#pragma once

#include <cstddef>

namespace tamp::tuning {

// --- When to collect ---

// A collection lets the heap grow by only as much as the kernel clears in the same time, so a short program
// does not pay more for fresh pages than they save. Clearing took 0.1 to 1.3 ns a byte in a virtual machine.
inline constexpr double kNanosPerFreshByte = 0.4;

// --- Refilling free lists ---

// Threads that take turns at Boehm's lock spend most of a refill fetching its state from each other's caches,
// so they take several blocks at once. Two that did little but allocate were 1.3 times as fast as one with 8
// blocks, 1.5 times with 32, and hardly more with 100.
inline constexpr int kMaxRefillBlocks = 32, kBlocksPerTurn = 4;
// A refill takes at most this fraction of a thread's share of the heap, since an idle thread keeps its lists.
inline constexpr size_t kRefillsPerShare = 32;
// Spares are for the tables and buffers that collections make again and again, in a few sizes (a prime
// number). Beyond these, clearing a cell takes longer than getting it, and should not hold the HeapLock.
inline constexpr size_t kSpareSizes = 13, kMaxSpareBytes = size_t{5} << 10;
// The length at which splitting off a run and searching for its blocks cost least together.
inline constexpr int kShortRunBlocks = 16;
// Past the short runs, and within the second-level cache. It saves up to 14% where a program mostly
// allocates.
inline constexpr size_t kPrefetchAheadBytes = size_t{128} << 10;
// Tries for the HeapLock before sleeping: enough to outlast another thread's longest refill.
inline constexpr int kHeapLockSpins = 1000;

// --- Address space ---

inline constexpr size_t kHugePageBytes = size_t{2} << 20;
// How far ahead of the program a second processor touches fresh pages: some milliseconds of allocation.
inline constexpr size_t kTouchAheadBytes = size_t{8} << 20;

}  // namespace tamp::tuning
