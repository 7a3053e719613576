// A heap without a VM: one mutator, hand-made classes, and no root but those that a test declares.
#pragma once

#include <gtest/gtest.h>

#include "runtime/heap/heap.h"
#include "runtime/heap/mutator.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/object_shape.h"

namespace tamp {

inline constexpr size_t kMegabyte = size_t{1} << 20;

class BareHeapTest : public testing::Test {
 protected:
  static constexpr size_t kLimit = 64 * kMegabyte;

  static void SetUpTestSuite();
  void TearDown() override;

  // A node has two references and a number.
  static Object& new_node(jlong number = 0);
  static HeapRef<> left_of(Object& node) { return {node, 8}; }
  static HeapRef<> right_of(Object& node) { return {node, 16}; }
  static jlong number_of(Object& node) { return node.at<jlong>(24); }

  // Null if the heap is full.
  static Array* new_bytes(jint length);
  static Array* new_references(jint length);

  // It is a root until the test ends.
  template <typename T>
  T& rooted(T& object) {
    roots_.push_back(new_strong_root(&object));
    return object;
  }

  static void collect_young();
  static void collect_all() { heap::collect(heap::Cause::Explicit); }
  static int64_t count(heap::Extent extent) { return heap::statistics().latest(extent).number; }

 private:
  std::vector<Object**> roots_;
};

}  // namespace tamp
