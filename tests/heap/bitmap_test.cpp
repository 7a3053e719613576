#include "runtime/base/bitmap.h"

#include <gtest/gtest.h>

namespace tamp {
namespace {

constexpr size_t kBits = 200;

TEST(Bitmap, SetsFindsAndClearsEveryRange) {
  Bitmap bits(kBits);
  for (size_t first = 0; first < kBits; first++) {
    for (size_t end = first + 1; end <= kBits; end++) {
      ASSERT_TRUE(bits.claim(first, end));
      ASSERT_FALSE(bits.claim(first, end));
      ASSERT_EQ(bits.count(0, kBits), end - first);
      ASSERT_EQ(bits.find(true, 0, kBits), first);
      ASSERT_EQ(bits.find(false, first, kBits), end);
      ASSERT_EQ(bits.find_end(true, 0, kBits), end);
      ASSERT_EQ(bits.find_end(false, 0, end), first);
      bits.clear(first, end);
      ASSERT_EQ(bits.count(0, kBits), 0U);
    }
  }
}

TEST(Bitmap, FindsTheEndOfALongRun) {
  constexpr size_t kManyBits = 3000;
  Bitmap bits(kManyBits);
  for (size_t index = 0; index < kManyBits; index++) {
    ASSERT_EQ(bits.find(true, index, kManyBits), kManyBits);
    bits.set(index, index + 1);
    ASSERT_EQ(bits.find(false, 0, kManyBits), index + 1);
    ASSERT_EQ(bits.find(false, index / 3, index), index);
  }
  for (size_t index = kManyBits - 1; index > 0; index--) {
    bits.clear(0, kManyBits);
    bits.set(index, index + 1);
    ASSERT_EQ(bits.find(true, index % 600 / 2, kManyBits), index);
  }
}

TEST(Bitmap, ASearchStaysInItsRange) {
  Bitmap bits(kBits);
  bits.set(10, 11);
  bits.set(100, 101);
  EXPECT_EQ(bits.find(true, 11, 100), 100U);
  EXPECT_EQ(bits.find(true, 11, 90), 90U);
  EXPECT_EQ(bits.find_end(true, 20, 100), 20U);
  EXPECT_EQ(bits.find(true, 64, 64), 64U);
}

}  // namespace
}  // namespace tamp
