// All that has been measured since a profile was started. Its size has a bound, however long the run is.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "runtime/base/system/machine.h"
#include "runtime/inspect/run_profile.h"
#include "runtime/inspect/sampling/call_tree.h"
#include "runtime/inspect/stack_tree.h"

namespace tamp::inspect {

inline double to_millis(int64_t nanos) { return static_cast<double>(nanos) / kNanosPerMilli; }

// The reports about all compiled code that has not been freed.
class CompilationReports {
 public:
  void add(std::unique_ptr<const CompilationReport> report);
  std::unique_ptr<const CompilationReport> take(const void* start);  // null if there is none
  const CompilationReport* at(const void* address) const;            // the same
  const CompilationReport* newest_of(const Method& method) const;    // the same

 private:
  std::map<const void*, std::unique_ptr<const CompilationReport>> by_start_;
};

// What an address in compiled code stands for, and the time that has been sampled there.
struct Location {
  Stack frames;
  const Place* stand_in = nullptr;  // the shortcut or intrinsic that the code runs there
  int64_t nanos = 0;

  const Place& innermost() const { return stand_in != nullptr ? *stand_in : *frames.back(); }
};
using Locations = std::map<const uint8_t*, Location>;

class EventLog {
 public:
  void add(Event event);

  std::vector<Event> all() const;
  int64_t omitted_count() const { return omitted_count_; }

 private:
  std::vector<Event> earliest_;
  std::deque<Event> latest_;
  int64_t omitted_count_ = 0;
};

// How a thread waits, as the label of a place.
inline constexpr std::string_view kBlocked = "blocked";

// What a report will show. The rest is recorded only as far as the findings need it.
struct Wanted {
  bool events = false, allocations = false, waits = false;
};

struct Recording {
  Wanted wanted;
  Places places;
  StackTree cpu, allocations, waits;
  std::map<const CompilationReport*, Locations> locations;
  EventLog events;
  std::vector<WarmUpStep> warm_up;
  int64_t start_nanos = monotonic_nanos();
  int64_t startup_cpu_nanos = 0, startup_wall_nanos = 0, overhead_nanos = 0;
  const Place& omitted = places.labelled(Place::Kind::Omitted, "omitted");

  int64_t age_nanos() const { return monotonic_nanos() - start_nanos; }
  // Puts fresh samples into words, and adds them to `cpu`. Their methods and code must not have been freed.
  void resolve(const CallTree& samples, const CompilationReports& reports);
  // The hottest methods and their code, which a report will want to show.
  std::vector<const void*> worth_keeping() const;
};

}  // namespace tamp::inspect
