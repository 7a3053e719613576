// The heap's thresholds and sizes, each beside the reason for its value.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp::tuning {

// --- Sizes ---

inline constexpr size_t kCacheLineBytes = 64, kPageBytes = 4096;
// Rounding a larger object up to pages wastes less than an eighth, and so does the end of a block of smaller
// ones.
inline constexpr size_t kMaxSmallObjectBytes = size_t{32} << 10, kBlockBytes = 8 * kMaxSmallObjectBytes;
// A card takes little longer to scan than to record. A shorter array is remembered as a whole.
inline constexpr int kCardShift = 7;
inline constexpr size_t kMinCardedArrayBytes = size_t{2} << kCardShift;

// --- Allocating ---

// A thread claims half of what it has allocated since the last collection, so that an idle one holds little.
inline constexpr size_t kMinClaimBytes = size_t{2} << 10;
// It clears its buffer in steps, each of which is still in the second-level cache when it is used. Steps that
// fit the first level make BinaryTrees 7% slower, and prefetching the next does not make up for that.
inline constexpr size_t kClearingStepBytes = size_t{128} << 10;
// A smaller hole is not worth a call to the runtime. Survivors still fill it.
inline constexpr size_t kMinBufferHoleBytes = 256;
// A block goes on serving the nursery while it is this empty, and its pinned objects leave few holes.
inline constexpr size_t kMinNurseryFreeBytes = kBlockBytes / 8 * 7, kMaxNurseryHoles = 32;
// It serves longer still when less than this fraction of the limit is left in whole pages...
inline constexpr size_t kLimitsPerSparePages = 12;
// ...and when the program allocates so slowly that a call to the runtime for each hole costs it little.
inline constexpr int64_t kSlowBytesPerNano = 2;
// A fuller block is neither filled up nor emptied.
inline constexpr size_t kMinRecyclableFreeBytes = kBlockBytes / 16;
// A larger survivor looks for a hole of its own, and does not make the smaller ones pass theirs by.
inline constexpr size_t kMaxTinyObjectBytes = 64;
// Tries for the HeapLock before sleeping: enough to outlast another thread's claim.
inline constexpr int kHeapLockSpins = 1000;

// --- Minor collections ---

// The nursery starts small enough for a short program to touch few pages, and ends at about the size of a
// last-level cache. One that fits the second level lets so much more survive that BinaryTrees takes twice as
// long.
inline constexpr size_t kMinNurseryBytes = size_t{4} << 20, kMaxNurseryBytes = size_t{32} << 20;
// It doubles if minor collections take more than a tolerated share of the time. That is this much for a
// nursery as large as the rest of the process, which is taken to be the old objects and so many bytes...
inline constexpr double kToleratedShareAtEqualSize = 0.25;
inline constexpr size_t kBytesBesideTheHeap = size_t{32} << 20;
// ...but never less than this. It halves if they take less than that share over the second number.
inline constexpr double kMinToleratedShare = 0.02, kNurseryHysteresis = 6;
// What a pause costs beyond its own length, for each other thread that has to stop and start again.
inline constexpr int64_t kNanosToStopAThread = 20'000;
// One pause may have been slowed by page faults, or by another process.
inline constexpr int kCyclesPerResizing = 4;
// After a long pause, the nursery is cut to what would take a brief one, but to no less than the third size.
inline constexpr int64_t kLongPauseNanos = 1'800'000, kBriefPauseNanos = 1'200'000;
inline constexpr size_t kMinCutNurseryBytes = size_t{1} << 20;
// Each later pause corrects the cut by at most this factor.
inline constexpr double kMaxCutStep = 1.25;
// A cut lasts for so many roomy nurseries, unless it makes the share that survives grow by this factor. Then
// so many long pauses pass before the next.
inline constexpr size_t kNurseriesPerCut = 32;
inline constexpr double kToleratedRiseInSurvival = 1.25;
inline constexpr int kLongPausesAfterHarmfulCut = 16;
// If more than this share survived last time, the blocks are dense enough as they are, and nothing is copied.
inline constexpr double kMaxCopiedShare = 0.5;

// --- Full collections ---

// Each marks all that lives, so what may grow old before the next is chosen to make them this share of the
// time...
inline constexpr double kFullCollectionTimeShare = 0.05;
// ...or, for a longer pause than this, a share that leaves a server's 99th percentile alone...
inline constexpr int64_t kStallNanos = 50'000'000;
inline constexpr double kStallTimeShare = 0.005;
// ...out of at most this much of what is free, since a heap with no whole pages left must be compacted, which
// takes three times as long as marking...
inline constexpr double kBudgetPerFreeByte = 0.7;
// ...within bounds of so many bytes plus a multiple of the live size. The upper keeps the heap well below
// G1's.
inline constexpr size_t kMinOldBudgetBytes = size_t{24} << 20, kMaxOldBudgetBytes = size_t{64} << 20;
inline constexpr double kMinOldBudgetPerLiveByte = 0.5, kMaxOldBudgetPerLiveByte = 1.25;
// More markers would mostly wait for the memory, and for each other's jobs.
inline constexpr int kMaxMarkers = 8;
// A marker shares its work after so many objects, and takes an array in pieces of so many elements.
inline constexpr int kObjectsBetweenOffers = 256;
inline constexpr size_t kElementsPerPiece = 1024;
// Objects that a collection has asked the memory for, before it looks at the first.
inline constexpr size_t kPrefetchedObjects = 16;
// Blocks are compacted unasked once their holes exceed what will soon fill them by so many bytes, and by this
// fraction of what lives, which is what compacting has to walk.
inline constexpr size_t kToleratedHoleBytes = size_t{16} << 20, kLiveBytesPerToleratedHoleByte = 4;
// Compacting may go beyond the limit by this many bytes and this fraction of it, and repeats while that
// helps.
inline constexpr size_t kCompactionOverdraftBytes = size_t{4} << 20, kLimitsPerOverdraft = 32;
inline constexpr int kMaxCompactionRounds = 16;

// --- Running out ---

// With less than this fraction of the limit free, a program would do little but collect: it is out of memory.
inline constexpr double kMinFreeShare = 0.02;
// Each OutOfMemoryError lends one portion beyond the limit, for itself and its handler, up to the whole
// reserve.
inline constexpr size_t kHeapReservePortionBytes = size_t{512} << 10, kHeapReserveBytes = size_t{4} << 20;

// --- Address space ---

// Large objects seldom move, so the holes between them need address space beyond the limit.
inline constexpr size_t kAddressSpacePerLimit = 2, kMinAddressSpaceBytes = size_t{1} << 30;
// Narrow references reach 32 GB, and metadata takes the first two. A larger limit would leave too few holes.
inline constexpr size_t kMaxNarrowLimitBytes = size_t{24} << 30;
// Small programs stay within this much heap, and so do not pay for clearing a huge page.
inline constexpr size_t kSmallPageHeapBytes = size_t{2} << 20;
inline constexpr size_t kHugePageBytes = size_t{2} << 20;
// How far ahead of the program a second processor touches fresh pages: some milliseconds of allocation.
// They take memory, so a small heap gets only a fraction of its size.
inline constexpr size_t kTouchAheadBytes = size_t{8} << 20, kUsedBytesPerTouchedByte = 6;

// --- Under -Xjit:stress=gc and polls ---

// A minor collection comes after so many buffers of so many bytes, and a full one after so many minor ones.
inline constexpr unsigned kBuffersPerStressCollection = 101, kMinorsPerStressFullCollection = 29;
inline constexpr size_t kStressClearingStepBytes = 512;
inline constexpr unsigned kPollsPerStressCollection = 61;

}  // namespace tamp::tuning
