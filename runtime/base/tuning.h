// Thresholds and sizes, each beside the reason for its value.
#pragma once

#include <cstddef>

namespace tamp::tuning {

// --- Tiers ---

// Compiling is cheap, so this is mostly the time that a profile needs to see the paths a method takes.
inline constexpr int kCallsBeforeCompiling = 500;
// A loop is compiled, and entered by on-stack replacement, after `count` times this many iterations.
inline constexpr int kIterationsPerCall = 20;
// Even with `count=0`, code that has just been given up must see its loop go round before it is compiled
// anew.
inline constexpr int kFewestLoopIterations = 16;
inline constexpr size_t kCodeCacheBytes = size_t{256} << 20;  // address space; pages are touched on use

// --- Interpreter ---

// A loop's test is repeated at its end, saving a jump in each iteration, if it has at most this many bytes.
inline constexpr int kRepeatedLoopTestBytes = 24;

// --- Class metadata ---

// Hello World interns about 12,000 symbols, and the table doubles when it is half full.
inline constexpr size_t kFirstSymbolSlots = 32768;
// A region is populated whole: large enough to make system calls rare, small beside the 3 MB that boot needs.
inline constexpr size_t kLowMemoryRegionBytes = size_t{256} << 10;
// Many loaders define one small class, so an arena takes large chunks only once it has grown.
inline constexpr size_t kSmallMetadataChunkBytes = size_t{1} << 10;
inline constexpr size_t kLargeMetadataChunkBytes = size_t{16} << 10;

// --- Unloading ---

// A collection comes when the metadata that may be unloaded has grown by the largest of: this many bytes
// (about 2,000 small classes), and these shares of what the last one left of it and of the heap.
inline constexpr size_t kMinMetadataBudgetBytes = size_t{8} << 20;
inline constexpr double kMetadataBudgetPerMetadataByte = 0.5, kMetadataBudgetPerLiveByte = 0.25;
// With half of the room for metadata gone, soft references no longer keep loaders.
inline constexpr size_t kScarceMetadataBytes = size_t{512} << 20;
// Each class that leaves an inline cache may cost a recompilation, so after this many the cache stays as it
// is.
inline constexpr int kMaxCacheEvictions = 8;

// --- Threads ---

inline constexpr size_t kThreadStackBytes = size_t{1} << 20;  // as with `java`
// Both stacks are this many times -Xss, so that recursion goes at least as deep as on HotSpot, whose smallest
// frames take 32 bytes. Untouched pages cost nothing.
inline constexpr size_t kMachineStackFactor = 4, kSlotStackFactor = 2;
// Below the machine stack's limit: room for native code (HotSpot promises it 80 KB), for the collector,
// and for building a StackOverflowError.
inline constexpr size_t kMachineStackReserveBytes = size_t{192} << 10;
// Above the slot stack's limit: room for the frames that compiled code hands back to the interpreter.
inline constexpr size_t kSlotStackReserveBytes = size_t{64} << 10;
// The longest pause between tries for a held lock. Together they last about as long as a sleep and a wake-up
// take.
inline constexpr int kLockSpins = 256;
// A wait that ends within this time, which is about twice what waking a thread takes, counts as short.
inline constexpr long kShortWaitNanos = 30'000;
// A @ReservedStackAccess method, and the few frames that it calls, may use this much of either reserve.
inline constexpr int kReservedStackBytes = 16 << 10, kReservedStackFrames = 100;

// --- Safepoints ---

// Most safepoints end within this time, so both sides yield for as long before they sleep.
inline constexpr long kSafepointYieldNanos = 300'000;
// C++ works through this much of an array between two chances to stop. The slowest loops take 1 ns a byte.
inline constexpr size_t kBytesBetweenPolls = size_t{256} << 10;

// How old the figures that `jstat` shows may be.
inline constexpr int kCounterRefreshMillis = 100;

}  // namespace tamp::tuning
