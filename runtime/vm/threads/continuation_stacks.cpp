#include "runtime/vm/threads/continuation_stacks.h"

#include <sys/mman.h>

#include <vector>

#include "runtime/base/options.h"
#include "runtime/base/spin_lock.h"
#include "runtime/base/system/machine.h"
#include "runtime/base/tuning.h"
#include "runtime/vm/threads/continuations.h"

namespace tamp {
namespace {

constexpr size_t kPage = 4096;
constexpr int kInstallGuard = 102;  // MADV_GUARD_INSTALL, which outlasts MADV_DONTNEED
constexpr size_t kRangesInMapping = 64;
// The machine stack has this much of the first of the two pages.
constexpr size_t kUsualMachineBytes = 3072;
// So many ranges keep their pages for the next continuations.
constexpr size_t kMostWarmRanges = 64;

// Less than a platform thread has, since every 2 MB of a range cost a page for the page table.
size_t slot_bytes() { return options.thread_stack_bytes * 3 / 4 + tuning::kSlotStackReserveBytes; }
size_t range_bytes() {
  return align_up(continuation_machine_stack_bytes() + sizeof(Continuation) + slot_bytes(), kPage);
}

struct FreeRanges {
  SpinLock lock;
  std::vector<char*> warm, cold;  // their starts
};

FreeRanges& free_ranges() {
  static auto& ranges = *new FreeRanges();
  return ranges;
}

void add_mapping(std::vector<char*>& cold) {
  auto* start = static_cast<char*>(map_lazily(kRangesInMapping * range_bytes()));
  if (start == nullptr) return;
  madvise(start, kRangesInMapping * range_bytes(), MADV_NOHUGEPAGE);
  for (size_t i = 0; i < kRangesInMapping; i++) {
    char* range = start + i * range_bytes();
    madvise(range, kPage, kInstallGuard);
    cold.push_back(range);
  }
}

}  // namespace

size_t continuation_machine_stack_bytes() {
  return align_up(options.thread_stack_bytes + tuning::kMachineStackReserveBytes, kPage) + kUsualMachineBytes;
}

void* take_continuation_stacks() {
  auto& [lock, warm, cold] = free_ranges();
  const SpinLock::Guard guard(lock);
  if (warm.empty() && cold.empty()) add_mapping(cold);
  std::vector<char*>& source = warm.empty() ? cold : warm;
  if (source.empty()) return nullptr;
  char* start = source.back();
  source.pop_back();
  return start + continuation_machine_stack_bytes();
}

void give_back_continuation_stacks(void* place) {
  auto& [lock, warm, cold] = free_ranges();
  char* start = static_cast<char*>(place) - continuation_machine_stack_bytes();
  if (const SpinLock::Guard guard(lock); warm.size() < kMostWarmRanges) return warm.push_back(start);
  madvise(start, range_bytes(), MADV_DONTNEED);
  const SpinLock::Guard guard(lock);
  cold.push_back(start);
}

StackBounds bounds_of_stacks(void* place) {
  const auto middle = reinterpret_cast<uintptr_t>(place), slots = middle + sizeof(Continuation);
  return {.machine_limit = middle - continuation_machine_stack_bytes() + tuning::kMachineStackReserveBytes,
          .slot_limit = slots + slot_bytes() - tuning::kSlotStackReserveBytes,
          .slots = reinterpret_cast<Slot*>(slots),
          .slot_bytes = slot_bytes()};
}

}  // namespace tamp
