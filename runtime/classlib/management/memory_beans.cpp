#include "runtime/classlib/management/memory_beans.h"

#include <algorithm>
#include <array>

#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/boot/boot_steps.h"
#include "runtime/classlib/management/management.h"
#include "runtime/classlib/values.h"
#include "runtime/heap/participants.h"
#include "runtime/heap/roots.h"
#include "runtime/meta/metadata.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/execution/compiler_totals.h"
#include "runtime/vm/execution/strings.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

constexpr KnownClass kUsage = {"java/lang/management/MemoryUsage"};
constexpr KnownMethod kNewUsage = {kUsage, "<init>", "(JJJJ)V"};
constexpr KnownClass kPoolBean = {"java/lang/management/MemoryPoolMXBean"};
constexpr KnownClass kPool = {"sun/management/MemoryPoolImpl"};
constexpr KnownMethod kNewPool = {kPool, "<init>", "(Ljava/lang/String;ZJJ)V"};
constexpr KnownClass kManagerBean = {"java/lang/management/MemoryManagerMXBean"};
constexpr KnownClass kManager = {"sun/management/MemoryManagerImpl"};
constexpr KnownMethod kNewManager = {kManager, "<init>", "(Ljava/lang/String;)V"};
constexpr KnownMethod kNewCollector = {kCollector, "<init>", "(Ljava/lang/String;)V"};
constexpr KnownClass kBasicCollector = {"sun/management/GarbageCollectorImpl"};  // without jdk.management
constexpr KnownMethod kNewBasicCollector = {kBasicCollector, "<init>", "(Ljava/lang/String;)V"};
constexpr KnownClass kInfo = {"com/sun/management/GcInfo"};
constexpr KnownMethod kNewInfo = {
    kInfo, "<init>",
    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
    "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};

enum Pool : uint8_t { kHeap, kMetadata, kCode, kPoolCount };
constexpr std::array<std::string_view, kPoolCount> kPoolNames = {"Heap", "Metaspace", "CodeCache"};

struct Manager {
  std::string_view name;
  Pool pool;
};
// The first two are in the order of heap::Extent.
constexpr std::array<Manager, 4> kManagers = {{{collector_name(heap::Extent::Young), kHeap},
                                               {collector_name(heap::Extent::Full), kHeap},
                                               {"Metaspace Manager", kMetadata},
                                               {"CodeCacheManager", kCode}}};

// --- The beans ---

std::array<Object*, kPoolCount> pools;
std::array<Object*, kManagers.size()> managers;

Result<Object*> new_manager(Thread& thread, const Manager& manager) {
  Object* name = TRY(new_string(thread, manager.name));
  if (manager.pool != kHeap) return kNewManager.construct(thread, name);
  const bool is_extended =
      TRY(try_load_class(thread, boot_loader(), Symbol::intern(kCollector.name))) != nullptr;
  return (is_extended ? kNewCollector : kNewBasicCollector).construct(thread, name);
}

Result<void> create_beans(Thread& thread) {
  if (const HeapLock lock; pools[kHeap] != nullptr) return {};
  decltype(pools) new_pools;
  decltype(managers) new_managers;
  for (int pool = 0; pool < kPoolCount; pool++) {
    const jlong threshold = pool == kHeap ? 0 : -1;  // off, or not supported
    new_pools[pool] = TRY(kNewPool.construct(thread, TRY(new_string(thread, kPoolNames[pool])), pool == kHeap,
                                             threshold, threshold));
  }
  for (size_t i = 0; i < kManagers.size(); i++) new_managers[i] = TRY(new_manager(thread, kManagers[i]));

  const HeapLock lock;
  if (pools[kHeap] != nullptr) return {};  // another thread was first
  std::ranges::transform(new_pools, pools.begin(), keep_forever<Object>);
  std::ranges::transform(new_managers, managers.begin(), keep_forever<Object>);
  return {};
}

Pool pool_of(const Object& bean) {
  return static_cast<Pool>(std::ranges::find(pools, &bean) - pools.begin());
}
size_t index_of_manager(const Object* bean) { return std::ranges::find(managers, bean) - managers.begin(); }

heap::Collection latest_collection_of(const Object* collector) {
  return heap::statistics().latest(static_cast<heap::Extent>(index_of_manager(collector)));
}

template <const KnownClass& Interface, auto& All>
Result<Array*> all_beans(Thread& thread) {
  TRY(create_beans(thread));
  return new_array_of(thread, Interface, All);
}

Result<Array*> pools_of(Thread& thread, Object& manager) {
  return new_array_of(thread, kPoolBean, {&pools[kManagers[index_of_manager(&manager)].pool], 1});
}

Result<Array*> managers_of(Thread& thread, Object& pool) {
  const size_t first = std::ranges::find(kManagers, pool_of(pool), &Manager::pool) - kManagers.begin();
  const size_t count = std::ranges::count(kManagers, pool_of(pool), &Manager::pool);
  return new_array_of(thread, kManagerBean, std::span(managers).subspan(first, count));
}

// --- Usage ---

// The classes that exist may grow beyond -XX:MaxMetaspaceSize, but a MemoryUsage cannot say so.
Result<Object*> pool_usage(Thread& thread, Pool pool, size_t bytes) {
  const bool is_limited = pool == kMetadata && options.max_metadata_bytes != SIZE_MAX;
  const jlong limit = is_limited ? static_cast<jlong>(std::max(MetadataArena::limit(), bytes)) : -1;
  return kNewUsage.construct(thread, jlong{0}, bytes, bytes, limit);
}

Result<Object*> unlimited_usage(Thread& thread, size_t bytes) {
  return kNewUsage.construct(thread, jlong{0}, bytes, bytes, jlong{-1});
}

// Metadata and code shrink only in a collection, so a look before each one sees every peak.
std::atomic<size_t> peak_bytes[kPoolCount];

// Not for the heap, which keeps its own figures.
size_t measure(Pool pool) {
  const size_t bytes = pool == kMetadata ? MetadataArena::bytes_in_use() : compiler_totals.code_bytes.load();
  if (bytes > peak_bytes[pool]) peak_bytes[pool] = bytes;
  return bytes;
}

struct PeakWatcher final : heap::Participant {
  void add_roots(RootSet& /*roots*/, heap::Reach /*reach*/) override {
    for (const Pool pool : {kMetadata, kCode}) measure(pool);
  }
};

Result<Object*> usage_of(Thread& thread, Pool pool) {
  return pool == kHeap ? heap_usage(thread, heap::usage()) : pool_usage(thread, pool, measure(pool));
}

Result<Object*> total_usage(Thread& thread, Object& /*bean*/, bool of_heap) {
  if (of_heap) return usage_of(thread, kHeap);
  return unlimited_usage(thread, measure(kMetadata) + measure(kCode));
}

Result<Object*> current_usage(Thread& thread, Object& pool) { return usage_of(thread, pool_of(pool)); }

Result<Object*> peak_usage(Thread& thread, Object& bean) {
  if (const Pool pool = pool_of(bean); pool != kHeap)
    return pool_usage(thread, pool, std::max(measure(pool), peak_bytes[pool].load()));
  const heap::Usage now = heap::usage();
  const size_t peak = heap::statistics().peak_used;
  return heap_usage(thread, {.used = peak, .capacity = std::max(peak, now.capacity), .limit = now.limit});
}

void reset_peak(Thread& /*thread*/, Object& pool) {
  if (pool_of(pool) == kHeap) heap::reset_peak_usage();
  peak_bytes[pool_of(pool)] = 0;
}

Result<Object*> usage_after_collection(Thread& thread, Object& pool) {
  if (pool_of(pool) != kHeap) return nullptr;
  heap::Usage usage = heap::statistics().latest().after;
  usage.limit = heap::usage().limit;  // even before the first collection
  return heap_usage(thread, usage);
}

// --- Collections ---

jlong collection_count(Thread& /*thread*/, Object& bean) { return latest_collection_of(&bean).number; }
jlong collection_millis(Thread& /*thread*/, Object& bean) {
  return latest_collection_of(&bean).total_nanos / kNanosPerMilli;
}

Result<Array*> usage_of_each_pool(Thread& thread, heap::Usage of_heap) {
  Array* usages = TRY(kUsage.allocate_array(thread, kPoolCount));
  element(*usages, kHeap) = TRY(heap_usage(thread, of_heap));
  for (const Pool pool : {kMetadata, kCode}) element(*usages, pool) = TRY(usage_of(thread, pool));
  return usages;
}

Result<Object*> last_info(Thread& thread, Object& builder, Object& bean, jint /*extra_count*/,
                          Array* /*values*/, Array* /*types*/, Array* /*before*/, Array* /*after*/) {
  return new_collection_info(thread, &builder, latest_collection_of(&bean));
}

// A collection has no attributes beyond the standard ones.
jint count_extras(Object& /*builder*/, Object* /*bean*/) { return 0; }
void describe_extras(Object& /*builder*/, Object* /*bean*/, jint /*count*/, Array* /*names*/,
                     Array* /*types*/, Array* /*descriptions*/) {}

constexpr Binding kTable[] = {
    in_class("sun/management/MemoryImpl"),
    bind_static<"getMemoryPools0", "()[Ljava/lang/management/MemoryPoolMXBean;",
                all_beans<kPoolBean, pools>>(),
    bind_static<"getMemoryManagers0", "()[Ljava/lang/management/MemoryManagerMXBean;",
                all_beans<kManagerBean, managers>>(),
    bind_instance<"getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;", total_usage>(),

    in_class("sun/management/MemoryManagerImpl"),
    bind_instance<"getMemoryPools0", "()[Ljava/lang/management/MemoryPoolMXBean;", pools_of>(),

    in_class("sun/management/MemoryPoolImpl"),
    bind_instance<"getMemoryManagers0", "()[Ljava/lang/management/MemoryManagerMXBean;", managers_of>(),
    bind_instance<"getUsage0", "()Ljava/lang/management/MemoryUsage;", current_usage>(),
    bind_instance<"getPeakUsage0", "()Ljava/lang/management/MemoryUsage;", peak_usage>(),
    bind_instance<"getCollectionUsage0", "()Ljava/lang/management/MemoryUsage;", usage_after_collection>(),
    bind_instance<"resetPeakUsage0", "()V", reset_peak>(),
    in_class("sun/management/GarbageCollectorImpl"),
    bind_instance<"getCollectionCount", "()J", collection_count>(),
    bind_instance<"getCollectionTime", "()J", collection_millis>(),

    in_class("com/sun/management/internal/GcInfoBuilder"),
    bind_instance<"getNumGcExtAttributes", "(Ljava/lang/management/GarbageCollectorMXBean;)I",
                  count_extras>(),
    bind_instance<"fillGcAttributeInfo",
                  "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V",
                  describe_extras>(),
    bind_instance<"getLastGcInfo0",
                  "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C"
                  "[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)"
                  "Lcom/sun/management/GcInfo;",
                  last_info>(),
};

}  // namespace

extern constexpr Bindings kMemoryBeanBindings = kTable;

void watch_memory_pools() { heap::add_participant(*new PeakWatcher()); }

Object* collector_bean(heap::Extent extent) { return managers[static_cast<int>(extent)]; }

Result<Object*> heap_usage(Thread& thread, heap::Usage usage) {
  return kNewUsage.construct(thread, heap::statistics().initial_capacity, usage.used, usage.capacity,
                             usage.limit);
}

Result<Object*> new_collection_info(Thread& thread, Object* builder, const heap::Collection& collection) {
  if (collection.number == 0) return nullptr;
  Array* before = TRY(usage_of_each_pool(thread, collection.before));
  Array* after = TRY(usage_of_each_pool(thread, collection.after));
  Array* extras = TRY(known::kObject.allocate_array(thread, 0));
  return kNewInfo.construct(thread, builder, collection.number, millis_since_start(collection.start_nanos),
                            millis_since_start(collection.end_nanos), before, after, extras);
}

}  // namespace tamp
