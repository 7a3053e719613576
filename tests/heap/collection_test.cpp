// What minor and full collections keep, move and free.

#include <unistd.h>

#include <set>

#include "runtime/base/options.h"
#include "tests/heap/heap_fixture.h"

namespace tamp {
namespace {

using CollectionTest = BareHeapTest;

TEST_F(CollectionTest, ReferencesAreNarrowUnlessThatIsForbidden) {
  EXPECT_EQ(size_of(Type::Reference), options.allow_narrow_references ? 4 : 8);
}

TEST_F(CollectionTest, AMinorCollectionMovesAllButTheRoots) {
  collect_young();
  Object& root = rooted(new_node(1));
  Object* child = left_of(root) = right_of(root) = &new_node(2);
  const jint hash = child->identity_hash();
  Object** weak_child = new_weak_root(child);
  Object** weak_garbage = new_weak_root(&new_node(3));
  collect_young();

  EXPECT_EQ(number_of(root), 1);
  EXPECT_NE(left_of(root), child);
  EXPECT_EQ(left_of(root), right_of(root));
  EXPECT_EQ(number_of(*left_of(root)), 2);
  EXPECT_EQ(left_of(root)->identity_hash(), hash);
  EXPECT_EQ(*weak_child, left_of(root));
  EXPECT_EQ(*weak_garbage, nullptr);
}

TEST_F(CollectionTest, ASlowProgramAllocatesBetweenPinnedObjects) {
  constexpr int kCycles = 30, kPinnedPerCycle = 512, kGarbagePerPinned = 63;
  collect_all();  // which gives back the empty blocks
  std::set<uintptr_t> megabytes_touched;
  for (int cycle = 0; cycle < kCycles; cycle++) {
    for (int i = 0; i < kPinnedPerCycle; i++) {
      for (int j = 0; j < kGarbagePerPinned; j++) new_node();
      megabytes_touched.insert(reinterpret_cast<uintptr_t>(&rooted(new_node())) / kMegabyte);
    }
    usleep(2000);
    heap::collect_young_objects();
  }
  EXPECT_LT(megabytes_touched.size(), kCycles / 2);
}

TEST_F(CollectionTest, AWordThatPointsIntoAnObjectKeepsItInPlace) {
  for (const jint length : {100, 100'000}) {
    new_node();
    Array* bytes = new_bytes(length);
    Object** weak = new_weak_root(bytes);
    Object** weak_neighbour = new_weak_root(&new_node());
    const RootVector<char*> words = {bytes->data<char>() + length - 1};
    collect_young();
    EXPECT_EQ(*weak, bytes);
    EXPECT_EQ(*weak_neighbour, nullptr);
    collect_all();
    EXPECT_EQ(*weak, bytes);
  }
}

TEST_F(CollectionTest, OldObjectsKeepTheYoungOnesStoredInThem) {
  for (const jint length : {1, 29, 30, 60, 61, 1000, 20'000}) {
    Array& array = rooted(*new_references(length));
    for (jint index : {0, length / 2, length - 1, 0}) {
      collect_young();
      element(array, index) = &new_node(index);
      collect_young();
      collect_young();
      ASSERT_EQ(number_of(*element(array, index)), index) << length;
    }
  }
}

TEST_F(CollectionTest, TheCheckFindsAStoreWithoutABarrier) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto store_and_collect = [&] {
    options.jit.stress.barriers = true;
    Object& old = rooted(new_node());
    old.type().name = Symbol::intern("Node");
    collect_young();
    left_of(old).store_without_barrier(&new_node());
    collect_young();
  };
  EXPECT_DEATH(store_and_collect(), "offset 8 of an old Node leads to a young object");
}

TEST_F(CollectionTest, AFullCollectionKeepsExactlyWhatCanBeReached) {
  constexpr jlong kLength = 300'000;
  Object& holder = rooted(new_node());
  for (jlong i = 0; i < kLength; i++) {
    Object& link = new_node(i);
    left_of(link) = left_of(holder);
    left_of(holder) = &link;
    Object* item = &new_node(-i);
    right_of(*left_of(holder)) = i % 2 == 0 ? item : nullptr;
  }
  collect_all();
  EXPECT_EQ(heap::usage().used, 32U * (1 + kLength + kLength / 2));
  jlong expected = kLength;
  for (Object* link = left_of(holder); link != nullptr; link = left_of(*link))
    ASSERT_EQ(number_of(*link), --expected);
  EXPECT_EQ(expected, 0);
}

TEST_F(CollectionTest, NoSizeWastesMoreThanAnEighth) {
  Array& all = rooted(*new_references(kLimit / 1000));
  for (const jint length : {1000, 2049, 4096, 10'000, 29'200, 32'752, 32'760, 66'000, 300'000}) {
    jint count = 0;
    while (Array* bytes = new_bytes(length)) element(all, count++) = bytes;
    EXPECT_GE(count * layout::array_bytes(0, length), kLimit / 8 * 7 - 2 * kMegabyte) << length;
    EXPECT_LE(size_t{1} * count * length, kLimit) << length;
    while (count > 0) element(all, --count) = nullptr;
  }
}

TEST_F(CollectionTest, SparseBlocksAreEmptiedForALargeArray) {
  constexpr jint kNodes = 1'200'000;
  Array& all = rooted(*new_references(kNodes));
  for (jint i = 0; i < kNodes; i++) element(all, i) = &new_node(i);
  for (jint i = 0; i < kNodes; i++) {
    if (i % 3 == 0) element(all, i) = nullptr;
  }
  ASSERT_NE(new_bytes(27 * kMegabyte), nullptr);
  for (jint i = 1; i < kNodes; i += 3) ASSERT_EQ(number_of(*element(all, i)), i);
}

TEST_F(CollectionTest, BlocksWithPinnedObjectsGiveUpTheirFreePages) {
  Array& all = rooted(*new_references(5000));
  for (jint i = 0; i < all.length; i++) element(all, i) = new_bytes(10'000);
  for (jint i = 0; i < all.length; i++) {
    if (i % 20 == 0) rooted(*element(all, i).load());
    element(all, i) = nullptr;
  }
  EXPECT_NE(new_bytes(50 * kMegabyte), nullptr);
}

}  // namespace
}  // namespace tamp
