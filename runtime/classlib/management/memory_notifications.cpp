// Tells listeners of collections and of crossed thresholds, from a thread of its own. Only the heap has
// thresholds, and they are checked at each collection.
#include <deque>

#include "runtime/base/system/futex.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/binding.h"
#include "runtime/classlib/management/memory_beans.h"
#include "runtime/classlib/threads/java_threads.h"
#include "runtime/heap/roots.h"
#include "runtime/vm/execution/strings.h"

namespace tamp {
namespace {

constexpr KnownMethod kGetInfoBuilder = {kCollector, "getGcInfoBuilder",
                                         "()Lcom/sun/management/internal/GcInfoBuilder;"};
constexpr KnownMethod kNotifyOfCollection = {
    kCollector, "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};
constexpr KnownClass kSensor = {"sun/management/Sensor"};
constexpr KnownMethod kTrigger = {kSensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V"};
constexpr KnownMethod kClear = {kSensor, "clear", "()V"};

struct Threshold {
  std::atomic<Object*> sensor = nullptr;
  std::atomic<size_t> bytes = 0;  // 0: off
  bool is_crossed = false;

  bool is_reached_by(heap::Usage usage) const { return bytes != 0 && usage.used >= bytes; }

  Result<void> trigger(Thread& thread, heap::Usage usage) {
    is_crossed = true;
    TRY(kTrigger.call(thread, sensor.load(), jint{1}, TRY(heap_usage(thread, usage))));
    return {};
  }

  Result<void> clear_unless_reached(Thread& thread, heap::Usage usage) {
    if (!is_reached_by(usage) && std::exchange(is_crossed, false)) TRY(kClear.call(thread, sensor.load()));
    return {};
  }
};

Threshold usage_threshold, collection_threshold;
std::atomic<bool> notifies_of_collections[2];  // by heap::Extent

// The collections that are still to be reported. Guarded by the HeapLock.
std::deque<heap::Collection>* unreported = nullptr;
std::atomic<uint32_t> unreported_count = 0;  // the notification thread's futex

Result<void> report(Thread& thread, const heap::Collection& collection) {
  if (usage_threshold.is_reached_by(collection.before) && !usage_threshold.is_crossed)
    TRY(usage_threshold.trigger(thread, collection.before));
  const bool is_full = collection.extent == heap::Extent::Full;  // a minor one leaves dead old objects
  if (is_full && collection_threshold.is_reached_by(collection.after))
    TRY(collection_threshold.trigger(thread, collection.after));
  TRY(usage_threshold.clear_unless_reached(thread, collection.after));
  TRY(collection_threshold.clear_unless_reached(thread, collection.after));
  if (!notifies_of_collections[static_cast<int>(collection.extent)]) return {};

  Object* bean = collector_bean(collection.extent);
  Object* info =
      TRY(new_collection_info(thread, TRY(kGetInfoBuilder.call(thread, bean)).as<Object*>(), collection));
  Object* name = TRY(new_string(thread, collector_name(collection.extent)));
  Object* action = TRY(
      new_string(thread, collection.extent == heap::Extent::Young ? "end of minor GC" : "end of major GC"));
  Object* cause = TRY(new_string(thread, heap::name_of(collection.cause)));
  TRY(kNotifyOfCollection.call(thread, bean, read_clock(CLOCK_REALTIME) / kNanosPerMilli, name, action, cause,
                               info));
  return {};
}

heap::Collection take_unreported(Thread& thread) {
  for (const OutsideJava outside(thread, CallerHolds::Nothing); unreported_count == 0;)
    futex_wait(unreported_count, 0);
  const HeapLock lock;
  const heap::Collection oldest = unreported->front();
  unreported->pop_front();
  unreported_count--;
  return oldest;
}

void report_collections(Thread& thread) {
  for (;;) {
    if (!report(thread, take_unreported(thread)).ok()) thread.take_exception();
  }
}

Result<void> start_notifying(Thread& thread) {
  {
    const HeapLock lock;
    if (unreported != nullptr) return {};
    unreported = new std::deque<heap::Collection>();
    heap::after_collection = [](const heap::Collection& collection) {
      unreported->push_back(collection);
      unreported_count++;
      futex_wake_one(unreported_count);
    };
  }
  return start_service_thread(thread, "Notification Thread", report_collections);
}

Result<void> set_notifying(Thread& thread, Object& /*self*/, Object* bean, bool is_on) {
  const heap::Extent extent =
      bean == collector_bean(heap::Extent::Young) ? heap::Extent::Young : heap::Extent::Full;
  notifies_of_collections[static_cast<int>(extent)] = is_on;
  return start_notifying(thread);
}

template <Threshold& Which>
Result<void> set_sensor(Thread& thread, Object& /*pool*/, Object& sensor) {
  Which.sensor = keep_forever(&sensor);  // each pool sets it once
  return start_notifying(thread);
}

template <Threshold& Which>
void set_threshold(Object& /*pool*/, jlong /*old_bytes*/, jlong bytes) {
  Which.bytes = bytes;
}

constexpr Binding kTable[] = {
    in_class("sun/management/MemoryPoolImpl"),
    bind_instance<"setUsageThreshold0", "(JJ)V", set_threshold<usage_threshold>>(),
    bind_instance<"setCollectionThreshold0", "(JJ)V", set_threshold<collection_threshold>>(),
    bind_instance<"setPoolUsageSensor", "(Lsun/management/Sensor;)V", set_sensor<usage_threshold>>(),
    bind_instance<"setPoolCollectionSensor", "(Lsun/management/Sensor;)V",
                  set_sensor<collection_threshold>>(),

    in_class(kCollector.name),
    bind_instance<"setNotificationEnabled", "(Lcom/sun/management/GarbageCollectorMXBean;Z)V",
                  set_notifying>(),

};

}  // namespace

extern constexpr Bindings kMemoryNotificationBindings = kTable;

}  // namespace tamp
