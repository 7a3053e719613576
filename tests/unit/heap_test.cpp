// What the heap of a running VM keeps. tests/heap/ has the tests that need no VM.
#include "runtime/heap/heap.h"

#include <algorithm>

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

TEST_F(HeapTest, MemoryIsNotHandedOutTwiceAfterACollection) {
  RootVector<Object*> objects = {&new_object()};  // leaves the rest of a buffer behind
  collect_garbage(thread());
  for (int i = 0; i < 100'000; i++) objects.push_back(&new_object());
  std::sort(objects.begin(), objects.end());
  EXPECT_EQ(std::adjacent_find(objects.begin(), objects.end()), objects.end());
}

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
  heap::for_each_object([&](Object& object) {
    found += &object.type() == &type && object.as_array().length == kLength ? 1 : 0;
  });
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
