// Narrow references are cheapest if they need no base, and so the heap should lie at low addresses. But Boehm
// lets the kernel choose, and that takes the highest gap that fits. So for a moment all other gaps are
// filled.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/heap/range.h"

namespace tamp::heap {

// While this lives, a mapping of `bytes` can only land just above the metadata. Smaller ones still find room.
// It does nothing if that place is taken, or if the address space is limited.
class LowAddressSteering {
 public:
  static constexpr size_t kLowestAddress = size_t{2} << 30;
  static constexpr size_t kSlackBytes = size_t{4} << 20;  // newer kernels align a large mapping

  explicit LowAddressSteering(size_t bytes);
  ~LowAddressSteering();
  LowAddressSteering(const LowAddressSteering&) = delete;
  LowAddressSteering& operator=(const LowAddressSteering&) = delete;

 private:
  void fill_gaps_of(size_t bytes);

  std::vector<Range> fillers_;
};

}  // namespace tamp::heap
