#include "runtime/tooling/counters.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "runtime/base/event_log.h"
#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/classlib/boot/properties.h"
#include "runtime/classlib/internal/counter_file.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/unloading.h"
#include "runtime/meta/metadata.h"
#include "runtime/vm/execution/compiler_totals.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/threads.h"

namespace tamp {
namespace {

using counter_file::Units, counter_file::Variability;

void add_constant_text(std::string_view name, std::string_view text) {
  constexpr size_t kLongestText = 1024;
  counter_file::add_text(name, Variability::Constant, text, std::min(text.size(), kLongestText));
}

void add_constants() {
  const auto properties = vm_properties();
  for (const char* name : {"java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "java.home"})
    add_constant_text(fmt::format("java.property.{}", name), properties.at(name));
  const std::string* command = options.find_property("sun.java.command");
  add_constant_text("sun.rt.javaCommand", command != nullptr ? *command : "");
  add_constant_text("java.rt.vmArgs", fmt::format("{}", fmt::join(options.vm_arguments, " ")));
  add_constant_text("java.rt.vmFlags", "");
  add_constant_text("sun.rt.jvmCapabilities", options.tools.allows_attaching ? "10" : "00");
  counter_file::add_number("sun.os.hrt.frequency", Units::Hertz, Variability::Constant, kNanosPerSecond);
  counter_file::add_number("sun.rt.createVmBeginTime", Units::None, Variability::Constant,
                           (read_clock(CLOCK_REALTIME) - uptime_nanos()) / kNanosPerMilli);
}

struct Figure {
  std::string_view name;
  Units units;
  size_t value;
};

// There is no survivor space, since an object is old once it has survived.
std::vector<Figure> present_figures() {
  using enum Units;
  const heap::Usage heap = heap::usage();
  const heap::Statistics statistics = heap::statistics();
  const heap::Collection& minor = statistics.latest(heap::Extent::Young);
  const heap::Collection& full = statistics.latest(heap::Extent::Full);
  const size_t old_capacity = heap.capacity - heap.young_capacity, metadata = MetadataArena::bytes_in_use();
  const ThreadCounts threads = thread_counts();
  return {
      {"sun.os.hrt.ticks", Ticks, static_cast<size_t>(uptime_nanos())},
      {"sun.gc.collector.0.invocations", Events, static_cast<size_t>(minor.number)},
      {"sun.gc.collector.0.time", Ticks, static_cast<size_t>(minor.total_nanos)},
      {"sun.gc.collector.1.invocations", Events, static_cast<size_t>(full.number)},
      {"sun.gc.collector.1.time", Ticks, static_cast<size_t>(full.total_nanos)},
      {"sun.gc.collector.2.invocations", Events, 0},
      {"sun.gc.collector.2.time", Ticks, 0},
      {"sun.gc.generation.0.minCapacity", Bytes, 0},
      {"sun.gc.generation.0.maxCapacity", Bytes, heap.limit},
      {"sun.gc.generation.0.capacity", Bytes, heap.young_capacity},
      {"sun.gc.generation.0.space.0.maxCapacity", Bytes, heap.limit},
      {"sun.gc.generation.0.space.0.capacity", Bytes, heap.young_capacity},
      {"sun.gc.generation.0.space.0.used", Bytes, heap.young_used},
      {"sun.gc.generation.0.space.1.capacity", Bytes, 0},
      {"sun.gc.generation.0.space.1.used", Bytes, 0},
      {"sun.gc.generation.0.space.2.capacity", Bytes, 0},
      {"sun.gc.generation.0.space.2.used", Bytes, 0},
      {"sun.gc.generation.1.minCapacity", Bytes, 0},
      {"sun.gc.generation.1.maxCapacity", Bytes, heap.limit},
      {"sun.gc.generation.1.capacity", Bytes, old_capacity},
      {"sun.gc.generation.1.space.0.maxCapacity", Bytes, heap.limit},
      {"sun.gc.generation.1.space.0.capacity", Bytes, old_capacity},
      {"sun.gc.generation.1.space.0.used", Bytes, heap.used - heap.young_used},
      {"sun.gc.metaspace.maxCapacity", Bytes, MetadataArena::limit()},
      {"sun.gc.metaspace.capacity", Bytes, metadata},
      {"sun.gc.metaspace.used", Bytes, metadata},
      {"sun.gc.compressedclassspace.capacity", Bytes, 0},
      {"sun.gc.compressedclassspace.used", Bytes, 0},
      {"java.cls.loadedClasses", Events, loaded_class_count()},
      {"java.cls.unloadedClasses", Events, unloading::unloaded_class_count()},
      {"java.cls.sharedLoadedClasses", Events, 0},
      {"java.cls.sharedUnloadedClasses", Events, 0},
      {"java.ci.totalTime", Ticks, static_cast<size_t>(compiler_totals.nanos)},
      {"java.threads.started", Events, static_cast<size_t>(threads.started)},
      {"java.threads.live", None, static_cast<size_t>(threads.live)},
      {"java.threads.livePeak", None, static_cast<size_t>(threads.peak)},
      {"java.threads.daemon", None, static_cast<size_t>(threads.daemons)},
  };
}

}  // namespace

void refresh_counters() {
  static auto& places = *new std::vector<int64_t*>();
  const bool is_first_time = places.empty();
  if (is_first_time) add_constants();
  for (size_t index = 0; const auto& [name, units, value] : present_figures()) {
    if (is_first_time) places.push_back(&counter_file::add_number(name, units, Variability::Variable, 0));
    *places[index++] = static_cast<int64_t>(value);
  }
  if (is_first_time) counter_file::publish();
}

}  // namespace tamp
