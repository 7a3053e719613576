// The heap's policy and roots, and the states of a lock.
#include <sched.h>

#include <algorithm>

#include "runtime/object/heap.h"
#include "runtime/object/heap_policy.h"
#include "runtime/object/heap_tuning.h"
#include "runtime/object/lock_word.h"
#include "runtime/object/roots.h"
#include "runtime/vm/allocation.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/monitors.h"
#include "runtime/vm/strings.h"
#include "runtime/vm/threads.h"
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
          .working_nanos = millis * 1'000'000};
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

class LockTest : public HeapTest {
 protected:
  static LockWord word_of(const Object& object) { return {object.lock}; }
  static void leave(Object& object) { ASSERT_TRUE(monitor_exit(thread(), object).ok()); }
};

TEST_F(LockTest, ALockTakenOnceHoldsExactlyItsOwnersId) {
  Object& object = new_object();
  monitor_enter(thread(), object);
  EXPECT_EQ(object.lock, thread().lock_id);
  EXPECT_TRUE(try_monitor_exit(thread(), object));
  EXPECT_EQ(object.lock, layout::kUnlocked);
  EXPECT_FALSE(monitor_exit(thread(), object).ok());
  EXPECT_EQ(take_exception(), "java.lang.IllegalMonitorStateException: current thread is not owner");
}

TEST_F(LockTest, DeepEntryInflatesAndACollectionDeflates) {
  Object& object = new_object();
  for (uint32_t i = 0; i <= LockWord::kMaxReentries; i++) monitor_enter(thread(), object);
  EXPECT_TRUE(word_of(object).is_thin());
  monitor_enter(thread(), object);
  EXPECT_TRUE(word_of(object).is_inflated());

  for (uint32_t i = 0; i <= LockWord::kMaxReentries; i++) leave(object);
  collect_garbage(thread());
  EXPECT_TRUE(word_of(object).is_inflated());
  EXPECT_TRUE(holds_lock(thread(), object));

  leave(object);
  collect_garbage(thread());
  EXPECT_TRUE(word_of(object).is_unlocked());
}

TEST_F(LockTest, AContenderInflatesTheOwnersLockAndThenGetsIt) {
  static Object* contended = &new_object();
  Object& object = **new_strong_root(contended);
  monitor_enter(thread(), object);
  monitor_enter(thread(), object);
  Thread& contender = *create_thread(options.thread_stack_bytes);
  ASSERT_TRUE(start_thread(contender, [](Thread& self) {
    monitor_enter(self, *contended);
    (void)monitor_notify(self, *contended);
    (void)monitor_exit(self, *contended);
  }));

  while (!word_of(object).is_inflated()) sched_yield();
  EXPECT_EQ(lock_owner(object), thread().lock_id);
  EXPECT_FALSE(try_monitor_exit(thread(), object));
  EXPECT_TRUE(monitor_wait(thread(), object, 0).ok());
  leave(object);
  EXPECT_TRUE(holds_lock(thread(), object));
  leave(object);
  EXPECT_EQ(lock_owner(object), 0);
}

}  // namespace
}  // namespace tamp
