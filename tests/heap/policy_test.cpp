// When the heap collects.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "runtime/heap/collection/heap_policy.h"
#include "runtime/heap/heap_tuning.h"

namespace tamp::heap {
namespace {

constexpr size_t kMegabyte = size_t{1} << 20, kLimit = 4096 * kMegabyte;

// After 100 MB in a second.
Cycle collecting_for(int64_t millis, size_t surviving_megabytes) {
  return {100 * kMegabyte, surviving_megabytes * kMegabyte, 1'000'000'000, millis * 1'000'000};
}

size_t old_capacity_after(const Cycle& cycle, size_t initial_bytes = 0, size_t limit = kLimit) {
  HeapPolicy policy(initial_bytes, limit);
  policy.after_full(cycle);
  return policy.old_capacity();
}

TEST(HeapPolicy, GivesMoreRoomWhenFullCollectionsAreDear) {
  EXPECT_LT(old_capacity_after(collecting_for(1, 100)), old_capacity_after(collecting_for(50, 100)));
  EXPECT_LT(old_capacity_after(collecting_for(50, 100)), old_capacity_after(collecting_for(80, 100)));
}

TEST(HeapPolicy, MakesLongPausesRare) {
  const auto capacity_after_rare_pause = [](int64_t millis) {
    return old_capacity_after({400 * kMegabyte, 400 * kMegabyte, 20'000'000'000, millis * 1'000'000});
  };
  EXPECT_LT(capacity_after_rare_pause(40), 650 * kMegabyte);
  EXPECT_GT(capacity_after_rare_pause(150), 900 * kMegabyte);
}

TEST(HeapPolicy, LeavesWholePagesFreeHoweverDearCollectionsAre) {
  EXPECT_LT(old_capacity_after(collecting_for(100'000, 420), 0, 1024 * kMegabyte), 860 * kMegabyte);
}

TEST(HeapPolicy, GivesLittleRoomForLargeObjects) {
  HeapPolicy policy(0, kLimit);
  policy.after_full(collecting_for(100'000, 1000), 1000 * kMegabyte);
  EXPECT_LT(policy.old_capacity(), 1600 * kMegabyte);
}

TEST(HeapPolicy, KeepsTheHeapInProportionToWhatLives) {
  EXPECT_GE(old_capacity_after(collecting_for(0, 1000)), 1500 * kMegabyte);
  EXPECT_LE(old_capacity_after(collecting_for(100'000, 1000)), 2500 * kMegabyte);
}

TEST(HeapPolicy, StaysBetweenTheInitialSizeAndTheLimit) {
  EXPECT_EQ(old_capacity_after(collecting_for(1, 1), 500 * kMegabyte, 600 * kMegabyte),
            500 * kMegabyte - tuning::kMinNurseryBytes);
  const size_t near_limit = old_capacity_after(collecting_for(1, 550), 500 * kMegabyte, 600 * kMegabyte);
  EXPECT_GT(near_limit, 550 * kMegabyte);
  EXPECT_LT(near_limit, 600 * kMegabyte);
}

TEST(HeapPolicy, GrowsTheNurseryWhileMinorCollectionsAreDear) {
  HeapPolicy policy(0, kLimit);
  EXPECT_EQ(policy.nursery_bytes(0), tuning::kMinNurseryBytes);
  for (int i = 0; i < 20; i++) policy.after_minor({kMegabyte, 0, 1'000'000, 300'000}, 0);
  EXPECT_EQ(policy.nursery_bytes(0), tuning::kMaxNurseryBytes);
  EXPECT_EQ(policy.nursery_bytes(kLimit - 2 * kMegabyte), kMegabyte);
  for (int i = 0; i < 20; i++) policy.after_minor(collecting_for(0, 10), 0);
  EXPECT_EQ(policy.nursery_bytes(0), tuning::kMinNurseryBytes);
}

TEST(NurseryPolicy, SpendsMemoryMoreReadilyBesideALargeHeap) {
  const auto settled_bytes = [](size_t old_bytes) {
    NurseryPolicy policy;
    for (int i = 0; i < 20; i++) policy.after_minor({kMegabyte, 0, 1'000'000, 50'000}, old_bytes);
    return policy.bytes();
  };
  EXPECT_EQ(settled_bytes(0), 8 * kMegabyte);
  EXPECT_EQ(settled_bytes(500 * kMegabyte), tuning::kMaxNurseryBytes);
}

TEST(NurseryPolicy, GrowsWhereSeveralThreadsHaveToStop) {
  const auto settled_bytes = [](int64_t stopped_threads) {
    NurseryPolicy policy;
    for (int i = 0; i < 20; i++) policy.after_minor({kMegabyte, 0, 300'000, 5000, stopped_threads}, 0);
    return policy.bytes();
  };
  EXPECT_EQ(settled_bytes(0), tuning::kMinNurseryBytes);
  EXPECT_EQ(settled_bytes(1), 16 * kMegabyte);
}

TEST(NurseryPolicy, RecoversFromACutAfterOneSlowPause) {
  NurseryPolicy policy;
  policy.after_minor({policy.bytes(), 0, 1'000'000'000, 50'000'000}, 0);
  EXPECT_EQ(policy.bytes(), tuning::kMinCutNurseryBytes);
  for (int i = 0; i < 8; i++) policy.after_minor({policy.bytes(), 0, 1'000'000'000, 500'000}, 0);
  EXPECT_EQ(policy.bytes(), tuning::kMinNurseryBytes);
}

// The median pause, in milliseconds, where each megabyte of survivors takes one.
double median_pause(size_t (*survivors_of)(size_t nursery_bytes), size_t& promoted_per_hundred) {
  NurseryPolicy policy;
  std::vector<double> pauses;
  size_t allocated = 0, promoted = 0;
  while (allocated < 20'000 * kMegabyte) {
    const size_t bytes = policy.bytes(), survivors = survivors_of(bytes);
    pauses.push_back(static_cast<double>(survivors) / kMegabyte);
    policy.after_minor({bytes, survivors, static_cast<int64_t>(bytes), static_cast<int64_t>(survivors)},
                       promoted);
    allocated += bytes;
    promoted += survivors;
  }
  promoted_per_hundred = 100 * promoted / allocated;
  std::ranges::sort(pauses);
  return pauses[pauses.size() / 2];
}

TEST(NurseryPolicy, KeepsPausesBriefWhereWaitingWouldNotHelp) {
  size_t promoted = 0;
  EXPECT_LT(median_pause([](size_t bytes) { return bytes / 2; }, promoted), 2);
}

TEST(NurseryPolicy, BearsLongPausesWhereWaitingHelps) {
  size_t promoted = 0;
  median_pause([](size_t bytes) { return std::min(bytes, 5 * kMegabyte); }, promoted);
  EXPECT_LT(promoted, 22U);  // 16 with the largest nursery throughout, and 100 with the smallest
}

TEST(HeapPolicy, CopiesSurvivorsOnlyWhileTheyAreFew) {
  HeapPolicy policy(0, kLimit);
  policy.after_minor(collecting_for(1, 90), 0);
  EXPECT_FALSE(policy.copies_survivors());
  policy.after_minor(collecting_for(1, 10), 0);
  EXPECT_TRUE(policy.copies_survivors());
}

TEST(HeapPolicy, GivesUpJustShortOfTheLimit) {
  const HeapPolicy policy(0, 1000 * kMegabyte);
  EXPECT_TRUE(policy.can_hold(970 * kMegabyte));
  EXPECT_FALSE(policy.can_hold(990 * kMegabyte));
}

}  // namespace
}  // namespace tamp::heap
