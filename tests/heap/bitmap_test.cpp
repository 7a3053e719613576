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
