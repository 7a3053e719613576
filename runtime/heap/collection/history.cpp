#include "runtime/heap/collection/history.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/check.h"
#include "runtime/base/event_log.h"
#include "runtime/base/observer.h"
#include "runtime/base/system/machine.h"

namespace tamp::heap {

const char* name_of(Cause cause) {
  switch (cause) {
    case Cause::Allocation: return "Allocation Failure";
    case Cause::Explicit: return "System.gc()";
    case Cause::Metadata: return "Metadata GC Threshold";
    case Cause::LastResort: return "Last Resort";
  }
  UNREACHABLE();
}

const char* name_of(Extent extent) { return extent == Extent::Young ? "Young" : "Full"; }

History::History(size_t initial_capacity) {
  statistics_.creation_nanos = monotonic_nanos();
  statistics_.initial_capacity = initial_capacity;
  for (Collection& none : statistics_.latest_by_extent) none.end_nanos = statistics_.creation_nanos;
}

const Collection& History::begin(Extent extent, Cause cause, Usage before) {
  if (observer != nullptr) observer->collection_starting(extent == Extent::Full);
  if (const auto tell_agents = around_collection.load()) tell_agents(/*has_ended=*/false);
  note_used(before.used);
  return current_ = {.extent = extent, .cause = cause, .start_nanos = monotonic_nanos(), .before = before};
}

void History::end(Usage after) {
  const int64_t earlier_collections =
      statistics_.latest(Extent::Young).number + statistics_.latest(Extent::Full).number;
  Collection& latest = statistics_.latest_by_extent[static_cast<int>(current_.extent)];
  current_.after = after;
  current_.end_nanos = monotonic_nanos();
  const int64_t nanos = current_.end_nanos - current_.start_nanos;
  current_.number = latest.number + 1;
  current_.total_nanos = latest.total_nanos + nanos;
  latest = current_;

  if (observer != nullptr) observer->collection_ended();
  if (const auto tell_agents = around_collection.load()) tell_agents(/*has_ended=*/true);
  if (after_collection != nullptr) after_collection(latest);
  if (!is_logged(LogTopic::Gc)) return;
  log_event(LogTopic::Gc,
            fmt::format("GC({}) Pause {} ({}) {}M->{}M({}M) {:.3f}ms", earlier_collections,
                        name_of(latest.extent), name_of(latest.cause), latest.before.used >> 20,
                        after.used >> 20, after.capacity >> 20, static_cast<double>(nanos) / kNanosPerMilli));
}

void History::note_used(size_t bytes) { statistics_.peak_used = std::max(statistics_.peak_used, bytes); }

}  // namespace tamp::heap
