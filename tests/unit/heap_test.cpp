// When the heap collects, and what it keeps.
#include "runtime/heap/heap.h"

#include <algorithm>

#include "runtime/heap/heap_budget.h"
#include "runtime/heap/heap_policy.h"
#include "runtime/heap/heap_tuning.h"
#include "runtime/heap/roots.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/safepoints.h"
#include "tests/unit/vm_fixture.h"

namespace tamp {
namespace {

constexpr size_t kMegabyte = size_t{1} << 20, kLimit = 4096 * kMegabyte;

// 100 MB in a second.
HeapPolicy::Cycle collecting_for(int64_t millis, size_t touched_bytes = kLimit) {
  return {.allocated_bytes = 100 * kMegabyte,
          .touched_bytes = touched_bytes,
          .running_nanos = 1'000'000'000,
          .collecting_nanos = millis * 1'000'000,
          .working_nanos = millis * 1'000'000,
          .threads = 1};
}

TEST(HeapPolicy, GivesMoreRoomWhenCollectingIsDear) {
  const HeapPolicy policy(0, kLimit);
  const size_t live = 100 * kMegabyte;
  EXPECT_LT(policy.capacity_after(collecting_for(1), live), policy.capacity_after(collecting_for(60), live));
  EXPECT_LT(policy.capacity_after(collecting_for(60), live),
            policy.capacity_after(collecting_for(100), live));
}

TEST(HeapPolicy, IsSlowerToTakeFreshPagesThanToReuseOldOnes) {
  const HeapPolicy policy(0, kLimit);
  HeapPolicy::Cycle cycle = collecting_for(2, 30 * kMegabyte);
  cycle.running_nanos /= 100;
  const size_t grown = policy.capacity_after(cycle, kMegabyte);
  EXPECT_GT(grown, 30 * kMegabyte);
  EXPECT_LT(grown, 40 * kMegabyte);
  cycle.touched_bytes = kLimit;
  EXPECT_GT(policy.capacity_after(cycle, kMegabyte), 60 * kMegabyte);
}

TEST(HeapPolicy, KeepsTheHeapInProportionToWhatLives) {
  const HeapPolicy policy(0, kLimit);
  const size_t live = 1000 * kMegabyte;
  EXPECT_GE(policy.capacity_after(collecting_for(0), live), live + live / 2);
  EXPECT_LE(policy.capacity_after(collecting_for(100'000), live), 4 * live);
}

TEST(HeapPolicy, GivesMoreRoomToManyThreads) {
  const HeapPolicy policy(0, kLimit);
  HeapPolicy::Cycle cycle = collecting_for(1000);
  const size_t for_one = policy.capacity_after(cycle, kMegabyte);
  cycle.threads = 401;
  EXPECT_EQ(policy.capacity_after(cycle, kMegabyte), for_one + 100 * kMegabyte);
}

TEST(HeapPolicy, StaysBetweenTheInitialSizeAndTheLimit) {
  const HeapPolicy policy(500 * kMegabyte, 600 * kMegabyte);
  EXPECT_EQ(policy.first_capacity(), 500 * kMegabyte);
  EXPECT_EQ(policy.capacity_after(collecting_for(1), kMegabyte), 500 * kMegabyte);
  EXPECT_EQ(policy.capacity_after(collecting_for(1), 550 * kMegabyte), 600 * kMegabyte);
}

TEST(HeapPolicy, GivesUpJustShortOfTheLimitAndThenLendsABoundedReserve) {
  const HeapPolicy policy(0, 1000 * kMegabyte);
  EXPECT_TRUE(policy.can_hold(980 * kMegabyte));
  EXPECT_FALSE(policy.can_hold(999 * kMegabyte));
  EXPECT_GT(policy.capacity_with_reserve(policy.limit()), policy.limit());
  EXPECT_EQ(policy.capacity_with_reserve(2 * policy.limit()), policy.limit() + tuning::kHeapReserveBytes);
}

// After a collection that left `live` and `kept` megabytes, with a budget of 100.
void start_cycle(HeapBudget& budget, size_t live, size_t kept) {
  budget.end_marking(live * kMegabyte, kept * kMegabyte);
  budget.set_capacity((live + 100) * kMegabyte);
}

TEST(HeapBudget, KeptBlocksThatGoUnusedLeaveLessRoomForFreshOnes) {
  HeapBudget budget;
  start_cycle(budget, 10, 90);
  EXPECT_EQ(budget.room(), 100 * kMegabyte);
  EXPECT_EQ(budget.fresh_room(), 35 * kMegabyte);
  budget.count_fresh(30 * kMegabyte);
  EXPECT_EQ(budget.fresh_room(), 5 * kMegabyte);
  budget.count_swept(68 * kMegabyte);
  EXPECT_EQ(budget.fresh_room(), 2 * kMegabyte);
}

TEST(FreeLists, EachSizeGetsTheSmallestCellThatHoldsIt) {
  for (size_t bytes = 1; bytes <= FreeLists::kMaxBytes; bytes++) {
    for (const Contents contents : {Contents::Plain, Contents::SoftReferent}) {
      const size_t list = FreeLists::list_for(contents, bytes);
      ASSERT_EQ(FreeLists::contents(list), contents);
      ASSERT_GE(FreeLists::cell_bytes(list), bytes);
      ASSERT_LT(FreeLists::cell_bytes(list - 1), bytes);
    }
  }
}

class HeapTest : public VmTest {
 protected:
  static Object& new_object() { return *allocate(thread(), *library_layout.object_class).value(); }
};

TEST_F(HeapTest, WeakRootsClearUnlessSomethingElseKeepsTheObject) {
  std::vector<Object**> kept, dropped;
  RootVector<Object*> keeper;
  for (int i = 0; i < 100; i++) {
    kept.push_back(new_weak_root(&new_object()));
    keeper.push_back(*kept.back());
    dropped.push_back(new_weak_root(&new_object()));
  }
  collect_garbage(thread());

  int cleared = 0;
  for (Object** root : kept) EXPECT_NE(*root, nullptr);
  for (Object** root : dropped) cleared += *root == nullptr ? 1 : 0;
  EXPECT_GE(cleared, 95);  // a stale word may keep a few
}

TEST_F(HeapTest, FreeCellsAreNotHandedOutTwiceAfterACollection) {
  RootVector<Object*> objects = {&new_object()};  // leaves the rest of a list behind
  collect_garbage(thread());
  for (int i = 0; i < 100'000; i++) objects.push_back(&new_object());
  std::sort(objects.begin(), objects.end());
  EXPECT_EQ(std::adjacent_find(objects.begin(), objects.end()), objects.end());
}

// The dead objects in a claimed block, and the mark that keeps it from Boehm, must not pass for live ones.
TEST_F(HeapTest, ASearchFindsOnlyLiveObjects) {
  constexpr jint kLength = 37;
  Class& type = primitive_array_class(Type::Short);
  RootVector<Array*> kept;
  for (int i = 0; i < 3'000'000; i++) {
    Array* array = allocate_array(thread(), type, kLength).value();
    if (i % 100'000 == 0) kept.push_back(array);
  }
  size_t found = 0;
  const Safepoint safepoint(thread());
  heap::for_each_object(
      [](Object& object, void* count) {
        if (&object.type() == &primitive_array_class(Type::Short) && object.as_array().length == kLength)
          ++*static_cast<size_t*>(count);
      },
      &found);
  EXPECT_GE(found, kept.size());
  EXPECT_LE(found, kept.size() + 3);  // a stale word may keep a few
}

TEST_F(HeapTest, StringsConvertBetweenBothKindsOfUtf8) {
  using namespace std::string_literals;
  const std::string standard = "a\0\u00e9\u20ac\U0001f600"s;
  const std::string modified = "a\xc0\x80\u00e9\u20ac\xed\xa0\xbd\xed\xb8\x80";
  Object& string = *intern(thread(), standard).value();
  EXPECT_EQ(StringChars(string).length(), 6);
  EXPECT_EQ(to_utf8(string), standard);
  EXPECT_EQ(to_modified_utf8(string), modified);
  EXPECT_EQ(intern(thread(), modified).value(), &string);
  EXPECT_TRUE(StringChars(*new_string(thread(), "\u00e9").value()).is_latin1());
}

}  // namespace
}  // namespace tamp
