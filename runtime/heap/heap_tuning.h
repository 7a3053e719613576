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
// Each collection also stops and restarts every thread, so each raises the upper bound.
inline constexpr size_t kMaxBudgetBytesPerThread = size_t{256} << 10;
// A collection lets the heap grow by only as much as the kernel clears in the same time, so a short program
// does not pay more for fresh pages than they save. Clearing took 0.1 to 1.3 ns a byte in a virtual machine.
inline constexpr double kNanosPerFreshByte = 0.4;
// With less than this fraction of the limit free, a program would do little but collect: it is out of memory.
inline constexpr double kMinFreeShare = 0.01;
// Each OutOfMemoryError lends one portion beyond the limit, for itself and its handler, up to the whole
// reserve.
inline constexpr size_t kHeapReservePortionBytes = size_t{512} << 10, kHeapReserveBytes = size_t{4} << 20;

// --- Refilling free lists ---

// A thread claims up to this many blocks at a time, so that it seldom waits for the HeapLock...
inline constexpr size_t kMaxClaimBlocks = 64;
// ...but only this fraction of what the list has used so far, and of what its other claims leave of the
// thread's share of the heap, since an idle thread keeps its claims.
inline constexpr size_t kUsesPerClaim = 8, kClaimsPerShare = 4;
// A list is cleared as a whole, and should still be in the first-level cache when its cells are used.
inline constexpr size_t kBlocksPerList = 2;
// Compiled code prefetches this far above each new object, which is where the next list usually lies.
inline constexpr int kPrefetchAheadBytes = 12 << 10;
// A block with less room is not worth sweeping.
inline constexpr size_t kMinFreeBytesInBlock = 512;
// A list keeps this fraction more empty blocks than it has needed, since needs vary.
inline constexpr size_t kNeedsPerSpareBlock = 8;
// Kept blocks that go unused may let the heap exceed its budget by this fraction.
inline constexpr size_t kBudgetsPerSurplus = 4;
// Tries for the HeapLock before sleeping: enough to outlast another thread's claim of fresh blocks.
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
