// The profiler's tuning values, each with its reason.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp::tuning {

// --- Sampling ---

// In a thread's CPU time. Linux looks at such timers once a tick, so most kernels deliver every 4 ms.
inline constexpr int64_t kSampleIntervalNanos = 1'000'000;
// Compiling is timed exactly, but charged to a stack only in portions of this size: walking the stack for
// each compilation would cost a sixth of what the compilation does.
inline constexpr int64_t kCompilingNanosPerStack = 4'000'000;
// A sample keeps this many of the innermost frames. They take 8 KB of the machine stack's reserve.
inline constexpr int kSampledFrames = 512;
// C++ that compiled code calls directly, such as a Shortcut and the libm below it, goes no deeper.
inline constexpr int kUnwoundFrames = 8;
// Samples of allocations and of waits each come so rarely that the program has this many times their cost.
inline constexpr int kTimePerSamplingCost = 100;
// Findings need to know only the few largest sites of allocation.
inline constexpr int kTimePerCostOfFindings = 400;
// Within that, they come this often.
inline constexpr size_t kLeastBytesPerSample = size_t{16} << 10;
inline constexpr int64_t kLeastNanosPerRound = 10'000'000;
// The chart of warming up has between half of this many steps and all of them, unless the run is short.
inline constexpr size_t kWarmUpSteps = 96;
inline constexpr int64_t kShortestWarmUpStepNanos = 8'000'000;

// --- What bounds the memory of a long run ---

// Fresh samples are put into words when they have so many nodes. The rest is room for a round's delay.
inline constexpr size_t kNodesBeforeResolving = size_t{16} << 10, kCallTreeNodes = 64 * kNodesBeforeResolving;
// Up to 25 MB for each of the three trees. Only long and varied recursion fills one.
inline constexpr size_t kMostStackNodes = size_t{256} << 10;
inline constexpr size_t kMostMethods = 50'000, kMostPlaces = 200'000, kMostLabels = 10'000;
inline constexpr size_t kMostThreadNames = 200;
// The first half of them stays, and the second half is the latest.
inline constexpr size_t kMostEvents = 20'000;

// --- Reports ---

// A call with a smaller share of the run would be narrower than a pixel of the flame graph.
inline constexpr double kSmallestCallShare = 0.0005;
// So many of the hottest methods come with their code.
inline constexpr size_t kDetailedMethods = 25;
// The flat profile sums up the rest in one line.
inline constexpr size_t kFlatProfileRows = 30;
inline constexpr size_t kListedThreads = 50, kListedSites = 50, kStacksPerSite = 3, kListedFrames = 16;
// Fewer samples could be chance, and a smaller share is not worth a change.
inline constexpr int kSamplesForFinding = 8;
inline constexpr double kMillisForFinding = 30, kShareForFinding = 0.05;
inline constexpr size_t kMostFindings = 5;
// A few discards are how any method warms up. After many more the JIT stops guessing, so all later code is
// slower.
inline constexpr int kManyDiscards = 5, kDiscardsThatEndGuessing = 20;

}  // namespace tamp::tuning
