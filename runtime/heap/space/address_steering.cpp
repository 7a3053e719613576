#include "runtime/heap/space/address_steering.h"

#include <sys/mman.h>

#include "runtime/base/system/machine.h"
#include "runtime/heap/heap_tuning.h"

namespace tamp::heap {
namespace {

// Empty if the kernel refuses.
Range reserve(void* address, size_t bytes, int flags) {
  void* start = mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return start == MAP_FAILED ? Range() : Range{static_cast<char*>(start), static_cast<char*>(start) + bytes};
}

}  // namespace

LowAddressSteering::LowAddressSteering(size_t bytes) {
  if (address_space_limit() != SIZE_MAX) return;
  Range place = reserve(reinterpret_cast<void*>(kLowestAddress), bytes + kSlackBytes, MAP_FIXED_NOREPLACE);
  if (place.empty()) return;

  constexpr size_t kHalfOfAllAddresses = size_t{1} << 46;
  for (size_t gap = kHalfOfAllAddresses; gap > bytes; gap /= 2) fill_gaps_of(gap);
  fill_gaps_of(bytes);
  const Range hole = place.take(place.bytes() - tuning::kPageBytes);
  fillers_.push_back(place);  // the last page keeps the hole from merging with the gap above
  unmap(hole.start, hole.bytes());
}

LowAddressSteering::~LowAddressSteering() {
  for (const Range filler : fillers_) unmap(filler.start, filler.bytes());
}

void LowAddressSteering::fill_gaps_of(size_t bytes) {
  for (Range filler; !(filler = reserve(nullptr, bytes, 0)).empty();) fillers_.push_back(filler);
}

}  // namespace tamp::heap
