#include "runtime/vm/monitor_table.h"

#include <vector>

#include "runtime/base/check.h"
#include "runtime/object/heap.h"
#include "runtime/object/object.h"

namespace tamp {
namespace {

constexpr uint32_t kChunkSize = 1024, kMaxChunks = 1U << 17;
Monitor* chunks[kMaxChunks];

Monitor& monitor_at(uint32_t index) { return chunks[index / kChunkSize][index % kChunkSize]; }

// Guarded by the HeapLock.
class MonitorPool final : heap::Participant {
 public:
  MonitorPool() { heap::add_participant(*this); }

  uint32_t take() {
    if (retired_.empty()) grow();
    const uint32_t index = retired_.back();
    retired_.pop_back();
    return index;
  }

  void retire(uint32_t index) {
    monitor_at(index).state = Monitor::kRetired;
    monitor_at(index).object = nullptr;
    retired_.push_back(index);
  }

 private:
  void grow() {
    CHECK(count_ / kChunkSize < kMaxChunks);
    chunks[count_ / kChunkSize] = new Monitor[kChunkSize];
    if (retired_.capacity() <= count_)
      retired_.reserve(2 * count_ + kChunkSize);  // `sweep` must not allocate
    for (uint32_t i = 0; i < kChunkSize; i++) retired_.push_back(count_++);
  }

  // An idle lock becomes thin again, so that compiled code takes it inline.
  void sweep() override {
    for (uint32_t index = 0; index < count_; index++) {
      const Monitor& monitor = monitor_at(index);
      if (monitor.object == nullptr) continue;
      const bool is_idle = monitor.state == Monitor::kFree && monitor.users == 0;
      if (is_idle || !heap::is_marked(monitor.object)) {
        monitor.object->lock = layout::kUnlocked;
        retire(index);
      }
    }
  }

  uint32_t count_ = 0;
  std::vector<uint32_t> retired_;
};

}  // namespace

Monitor& monitor_at(LockWord inflated) { return monitor_at(inflated.monitor_index()); }

void inflate(Object& object, LockWord thin) {
  const HeapLock lock;
  static auto& pool = *new MonitorPool();
  const uint32_t index = pool.take();
  Monitor& monitor = monitor_at(index);
  monitor.object = &object;
  monitor.reentries = thin.reentries();
  monitor.state = thin.owner();
  if (!object.lock.compare_exchange_strong(thin.bits, LockWord::inflated(index).bits)) pool.retire(index);
}

}  // namespace tamp
