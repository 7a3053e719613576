// The JIT's thresholds, each beside the reason for its value. Sizes are in bytes of bytecode. A frequency is
// how often something runs for each call of the method being compiled.
#pragma once

#include <cstddef>

namespace tamp::tuning {

// --- Limits ---

// Locals plus operand stack. The frame must fit the stack reserve.
inline constexpr int kMaxCompiledSlots = 2000;
// Compiling takes time and memory for each live slot at each branch, and time for each bytecode in each loop
// round it. These keep a generated method from taking seconds.
inline constexpr size_t kMaxSlotsTimesBranches = 2'000'000;
inline constexpr size_t kMaxBytesInLoops = 10'000'000;
// Under `ulimit -v`, each of the code cache's two mappings gets at most this part of the address space.
inline constexpr size_t kCodeCacheDivisor = 32;
// The part of the code cache that holds the stubs: a few dozen, most of them one cache line long.
inline constexpr size_t kStubReserveBytes = size_t{16} << 10;

// --- Tiers ---

// In template code. Optimising takes about as long as this many runs of a small method lose without it.
inline constexpr int kCallsBeforeOptimizing = 20'000, kIterationsBeforeOptimizing = 60'000;
inline constexpr int kPatienceWithOneProcessor =
    10;  // a factor on both: the program then stands still meanwhile
// Once code has asked for the optimiser, it asks again this often. A request costs as much as about 50 short
// iterations.
inline constexpr int kRunsBetweenRequests = 2000;
// Above kMaxWrongGuesses, so that a method is also optimised without guesses before it is given up.
inline constexpr int kMaxOptimizedDiscards = 30;
inline constexpr size_t kOptimizerStackBytes = size_t{2} << 20;  // as for -Xss

// --- Inlining ---

inline constexpr int kTrivialInlineBytes = 12;  // no longer than the call that it replaces
inline constexpr int kSmallInlineBytes = 50;
inline constexpr float kSmallInlineFrequency = 0.02F;
inline constexpr int kHotInlineBytes = 250;
inline constexpr float kHotInlineFrequency = 0.4F;
inline constexpr int kInlineBudgetBytes = 1200;  // for one compilation
// Large methods must not crowd out their own small callees.
inline constexpr int kSmallInlineBudgetBytes = 2200, kSmallHotInlineBudgetBytes = 4000;
inline constexpr int kMaxInlinedBytes = 10'000;  // of all kinds
inline constexpr int kMaxInlineDepth = 12;
inline constexpr int kMaxForcedInlineDepth = 32;  // a method handle is a deep chain of tiny methods
inline constexpr int kMaxRecursiveInlines = 1;
// A method that compiled to more machine code than this gains little from losing its call.
inline constexpr size_t kMaxInlinedCodeBytes = 1500;

// At a call with many receivers, the share of the calls that one must have to be inlined behind a guard.
inline constexpr float kLikelyReceiverShare = 0.3F;

// --- Allocation ---

// The runtime copies a longer array with wider vectors.
inline constexpr size_t kMaxInlineCloneBytes = 512;

// --- Branches ---

// A conditional move beats a branch whose rarer side has more than this share.
inline constexpr float kUnpredictableShare = 0.1F;
// A block goes out of line when it runs less than this often, relative to the path that would jump over it.
inline constexpr float kOutOfLineShare = 0.1F;
// An edge that is rarer than this share of its join does its moves out of line.
inline constexpr float kRareEdgeShare = 0.2F;
inline constexpr int kCasesForJumpTable = 4;
inline constexpr int kTableEntriesPerCase =
    3;  // a sparser table is larger than the comparisons that it replaces
// The profile counts neither the cases of a switch nor exceptions, so these stand in.
inline constexpr float kLeastCaseShare = 0.15F;
inline constexpr float kExceptionShare = 0.005F;

// --- Loops ---

inline constexpr unsigned kLoopAlignment = 16;  // of machine code: the CPU fetches it in such pieces
inline constexpr int kMaxRotatedTestBytes = 24;
inline constexpr float kAssumedIterations = 8;
// Registers that a loop header leaves free for the body's temporaries.
inline constexpr int kLoopTemporaries = 3;

// --- Speculation ---

// A branch that ran fewer times than this may well go the other way next time.
inline constexpr unsigned kSamplesBeforePruning = 16;
// Guesses about a method stop after this many have been wrong, so recompiling comes to an end.
inline constexpr int kMaxWrongGuesses = 20;
inline constexpr int kMaxRecompilations = 60;
inline constexpr int kMaxCallSiteRecompilations = 8;  // after which mutable call sites count as ever-changing
// Calls that discarded code spends in the interpreter, to profile the path that it had not seen.
inline constexpr int kCallsBeforeRecompiling = 100;
// Uses of references that were unresolved at compile time, after which compiling again is cheaper.
inline constexpr int kUnresolvedUsesBeforeRecompiling = 200;

}  // namespace tamp::tuning
