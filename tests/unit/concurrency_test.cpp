// The states of a lock, and the stacks of virtual threads.
#include <sched.h>
#include <sys/utsname.h>

#include <cstring>

#include "runtime/object/lock_word.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/execution/collecting.h"
#include "runtime/vm/threads/continuation_stacks.h"
#include "runtime/vm/threads/monitors.h"
#include "runtime/vm/threads/threads.h"
#include "tests/unit/vm_fixture.h"

namespace tamp {
namespace {

class LockTest : public VmTest {
 protected:
  static Object& new_object() { return *allocate(thread(), *library_layout.object_class).value(); }
  static void leave(Object& object) { ASSERT_TRUE(monitor_exit(thread(), object).ok()); }
};

TEST_F(LockTest, LeavingALockRestoresItsWord) {
  Object& object = new_object();
  monitor_enter(thread(), object);
  EXPECT_EQ(object.lock, lock_word::kLocked);
  EXPECT_TRUE(try_monitor_exit(thread(), object));
  EXPECT_EQ(object.lock, 0U);
  EXPECT_FALSE(monitor_exit(thread(), object).ok());
  EXPECT_EQ(take_exception(), "java.lang.IllegalMonitorStateException: current thread is not owner");
}

TEST_F(LockTest, ALockIsHeldUntilItsFirstEntryIsLeftInAnyOrder) {
  constexpr int kEntries = 1000;
  Object& first = new_object();
  Object& second = new_object();
  for (int i = 0; i < kEntries; i++) {
    monitor_enter(thread(), first);
    monitor_enter(thread(), second);
  }
  for (int i = 1; i < kEntries; i++) leave(first);
  collect_garbage(thread());
  EXPECT_FALSE(try_lock(first));
  leave(first);
  EXPECT_FALSE(holds_lock(thread(), first));
  EXPECT_TRUE(holds_lock(thread(), second));

  release_all_locks(thread());
  EXPECT_EQ((first.lock | second.lock) & lock_word::kLocked, 0U);
}

TEST_F(LockTest, ALockThatWasContendedAndWaitedOnIsAsQuickAsBefore) {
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

  while ((object.lock & lock_word::kHasSleepers) == 0) sched_yield();
  EXPECT_TRUE(monitor_wait(thread(), object, 0).ok());
  leave(object);
  EXPECT_TRUE(holds_lock(thread(), object));
  leave(object);
  EXPECT_EQ(object.lock & (lock_word::kLocked | lock_word::kHasSleepers), 0U);
  EXPECT_TRUE(try_monitor_enter(thread(), object));
  EXPECT_TRUE(try_monitor_exit(thread(), object));
}

TEST(ContinuationStacks, EndInAGuardPage) {
  utsname system = {};
  uname(&system);
  if (strverscmp(system.release, "6.13") < 0) GTEST_SKIP() << "this kernel has no guards within a mapping";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  char* top = static_cast<char*>(take_continuation_stacks());
  volatile char* bottom = top - continuation_machine_stack_bytes();
  bottom[4096] = 1;
  EXPECT_DEATH(*bottom = 1, "");
  give_back_continuation_stacks(top);
}

}  // namespace
}  // namespace tamp
