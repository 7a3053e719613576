// The optimiser's thresholds, each beside the reason for its value. A frequency is how often something runs
// for each run of the method being compiled, and a chance is the share of its runs in which a branch goes one
// way.
#pragma once

namespace tamp::tuning {

// --- Limits ---

// Liveness takes time and memory for each value in each block, so a larger graph stays in template code.
inline constexpr int kMaxGraphNodes = 20'000;
inline constexpr unsigned kMaxStateValues = 1'000'000;  // in all frame states together

// --- Inlining. Sizes are in bytes of bytecode, without the paths that have never been taken ---

// A callee may have this size for each time that it is called in a run, within the bounds that follow.
inline constexpr float kInlinedBytesPerCall = 1500;
inline constexpr int kAlwaysInlinedBytes = 12, kMostInlinedBytes = 400;
// A call that is given a new object is worth this many others, since the object may then never be allocated.
inline constexpr float kNewObjectBenefit = 8;
// With every so many nodes in the graph, a call must be twice as frequent to be inlined.
inline constexpr float kNodesPerDoubling = 350;
inline constexpr int kMaxNodesForInlining = 10'000;
inline constexpr int kMaxOptimizedInlineDepth = 20;
// A method whose own optimised code is larger than this gains little from losing its call.
inline constexpr unsigned kMaxInlinedOptimizedBytes = 2500;
// Only small methods gain from a second copy of themselves.
inline constexpr int kBytesOfRecursiveInlines = 100;

// --- Branches ---

// The profile cannot tell rarer things apart, such as the ends of two long loops.
inline constexpr float kLeastChance = 0.001F;
// So many are added to what the profile has seen of a loop.
inline constexpr float kUnseenIterations = 12;
// Of a check that has failed before, or a call that has thrown.
inline constexpr float kExceptionChance = 0.01F;
// No profile tells how often a fast path serves. This much leaves the call for the other cases in line.
inline constexpr float kFastPathChance = 0.85F;
// A block goes out of line if it runs less than this often for each iteration of its loop.
inline constexpr float kColdBlockShare = 0.02F;
// A conditional move may cost this many operations on the two sides together.
inline constexpr int kMaxSelectedOperations = 6;
// A misprediction takes as long as this many simple operations. A branch that misses less often than the
// second may only have met a pattern that the profile is too short to show.
inline constexpr float kOperationsPerMiss = 56, kLeastErraticMissRate = 0.12F;
// A larger side would not be worth a conditional move.
inline constexpr int kMaxCopiedSideNodes = 24;
// So many conditional moves take a third of a misprediction's time, and a switch has no profile.
inline constexpr int kMaxSelectsForSwitch = 8;
// An address that takes a longer chain of operations is not worth computing for both ways.
inline constexpr int kMaxForecastSteps = 5;

// --- Objects ---

// A larger object or array is always allocated: its members would not fit in registers.
inline constexpr int kMaxReplacedFields = 32, kMaxReplacedElements = 16;
// Escape analysis starts again whenever a loop breaks one of its assumptions.
inline constexpr int kMaxEscapeRounds = 16;
inline constexpr int kMaxTrackedObjects = 200;
// Load elimination remembers the latest so many addresses.
inline constexpr int kMaxKnownLoads = 48;
// A loop with more stores than this counts as writing everything.
inline constexpr int kMaxTrackedStores = 200;

// --- Loops ---

// What runs in fewer of a loop's iterations than this stays in the loop.
inline constexpr float kLeastHoistedShare = 0.08F;
// Checking both ends of a range costs as much as checking the index in this many iterations.
inline constexpr float kIterationsBeforePredicating = 2.5F;
// Loops are copied only if they run this often, only so many in one pass, and only up to these sizes in
// nodes.
inline constexpr float kLeastCopiedLoopFrequency = 0.5F, kIterationsBeforeCopying = 6;
inline constexpr int kMaxCopiedLoops = 12;
inline constexpr int kMaxUnswitchedNodes = 50, kMaxFullyUnrolledNodes = 160, kMaxUnrolledNodes = 64;
inline constexpr int kMaxFullyUnrolledDepth = 2, kMaxUnrollFactor = 4;
// A loop that goes round at most this often needs no poll.
inline constexpr int kMaxUnpolledIterations = 1024;
// Proving one inequality follows at most so many others in a row.
inline constexpr int kMaxProofSteps = 3;

// --- Vectors ---

// Each of these runs takes well under a millisecond.
inline constexpr int kVectorIterationsBetweenPolls = 16384;
inline constexpr int kOuterIterationsBetweenPolls = 64, kLongestInnerLoop = 32768;
// The tests at the entry, and a reduction at the end, cost as much as this many scalar iterations.
inline constexpr float kIterationsBeforeVectors = 5;
inline constexpr int kFewestVectorIterations = 6, kFewestPolynomialIterations = 14,
                     kFewestStoredIterations = 16;
inline constexpr float kShareOfFewestIterations = 0.8F;
// Below this, lanes are better spent on the loop around.
inline constexpr float kIterationsBeforeInnerVectors = 24;
// Leaving the vector loops and entering them again costs some 40 cycles. A run shorter than the second does
// not repay that, and the third keeps the loss small if all runs are.
inline constexpr float kRareExitShare = 0.025F;
inline constexpr int kShortestPayingRun = 12, kIterationsBeforeRetry = 64;
// Runs that fall short of the first by the second in all show that the profile is out of date.
inline constexpr int kLeastAverageRun = 48, kMostRunDebt = 320;
inline constexpr int kMaxVectorizedNodes = 250, kMostVectorAccesses = 40, kMaxUnrolledVectorOperations = 48;
inline constexpr int kRoundsBeforeAligning = 12;
// A stream takes a load and a shuffle for each element of its stride.
inline constexpr int kLongestStreamStride = 8, kLongestLaneStride = 64;
// Lanes that scalar code loads each need a general register.
inline constexpr int kMostScalarLanes = 8, kFewestLanes = 4;
// Costs, in simple scalar operations, of which four run in a cycle.
inline constexpr float kVectorOperationCost = 2, kGatherOperations = 2.5F, kDivisionOperations = 16;
inline constexpr float kFloatingSumOperations = 8, kOrderedLaneOperations = 4, kBranchOperations = 8;
inline constexpr int kStalledLoadOperations = 88;
inline constexpr float kWorthwhileVectorCost = 0.8F;  // of the scalar loop's
inline constexpr float kVectorLoopChance = 0.9F;

// --- Machine code ---

// The frame must fit the stack's reserve.
inline constexpr int kMaxFrameCells = 2000;
// With this many calls in each iteration, a loop gains nothing from keeping values in registers.
inline constexpr float kFrequentCallShare = 0.4F;
inline constexpr int kMaxRepeatedHeaderNodes = 8;
inline constexpr unsigned kOptimizedLoopAlignment = 32;

}  // namespace tamp::tuning
