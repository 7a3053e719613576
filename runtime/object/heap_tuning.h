// The heap's thresholds and sizes, each beside the reason for its value.
#pragma once

#include <cstddef>

namespace tamp::tuning {

// --- When to collect ---

// Every collection marks all that lives, so the budget (what may be allocated before the next one) is chosen
// to make marking this fraction of the running time...
inline constexpr double kCollectionTimeShare = 0.05;
// ...within bounds of so many bytes plus a multiple of the live size. The upper keeps the heap below G1's.
inline constexpr size_t kMinBudgetBytes = size_t{24} << 20, kMaxBudgetBytes = size_t{64} << 20;
inline constexpr double kMinBudgetPerLiveByte = 0.5, kMaxBudgetPerLiveByte = 2;
// A collection lets the heap grow by only as much as the kernel clears in the same time, so a short program
// does not pay more for fresh pages than they save. Clearing took 0.1 to 1.3 ns a byte in a virtual machine.
inline constexpr double kNanosPerFreshByte = 0.4;
// With less than this fraction of the limit free, a program would do little but collect: it is out of memory.
inline constexpr double kMinFreeShare = 0.01;
// Each OutOfMemoryError lends one portion beyond the limit, for itself and its handler, up to the whole
// reserve.
inline constexpr size_t kHeapReservePortionBytes = size_t{512} << 10, kHeapReserveBytes = size_t{4} << 20;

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

// Nothing moves and mid-sized objects round up to whole pages, so the limit needs this much address space.
inline constexpr size_t kFragmentationFactor = 2;
// Each collection costs Boehm 0.25 ms for every gigabyte of address space, used or not, so that comes in
// steps.
inline constexpr size_t kFirstSectionBytes = size_t{1} << 30, kSectionGrowth = 4;
// Small programs stay within this much heap, and so do not pay for clearing a huge page.
inline constexpr size_t kSmallPageHeapBytes = size_t{2} << 20;
inline constexpr size_t kHugePageBytes = size_t{2} << 20;
// How far ahead of the program a second processor touches fresh pages: some milliseconds of allocation.
inline constexpr size_t kTouchAheadBytes = size_t{8} << 20;

}  // namespace tamp::tuning
