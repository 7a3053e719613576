// The profile of one run as plain data, which -Xprof writes and --compare reads. The members are the fields
// of the JSON format, and docs/profile-format.md explains each. Times are milliseconds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tamp::inspect {

inline constexpr int kFormatVersion = 1;
inline constexpr int kNoIndex = -1;
// Has lib/compare turn the profile on its stdin into a page. The page's path, the path of sources and the
// Java command follow.
inline constexpr const char* kMakePageOption = "--page-of-profile";

// CPU time.
struct TimeSplit {
  double startup = 0, interpreting = 0, compiled = 0, native = 0, compiling = 0, collecting = 0;

  double total() const { return startup + interpreting + compiled + native + compiling + collecting; }
};

struct Phase {
  const char* label;
  double TimeSplit::*millis;
};
inline constexpr Phase kPhases[] = {
    {"start-up", &TimeSplit::startup},       {"interpreting", &TimeSplit::interpreting},
    {"compiled code", &TimeSplit::compiled}, {"native methods", &TimeSplit::native},
    {"compiling", &TimeSplit::compiling},    {"collecting", &TimeSplit::collecting},
};

struct MethodTime {
  std::string name;
  int64_t samples = 0;
  double interpreted_ms = 0, compiled_ms = 0, inlined_ms = 0, native_ms = 0;
  double with_callees_ms = 0;
  double optimized_ms = 0;  // the part of `compiled_ms` and `inlined_ms` that is in the optimiser's code

  double self_ms() const { return interpreted_ms + compiled_ms + inlined_ms + native_ms; }
};

struct ThreadTime {
  std::string name;
  double cpu_ms = 0;
  std::vector<MethodTime> methods;
};

// CPU time.
struct WarmUpStep {
  double end_ms = 0;
  double interpreted = 0, templates = 0, optimized = 0, native = 0, compiling = 0, collecting = 0;
};
inline constexpr double WarmUpStep::*kWarmUpParts[] = {&WarmUpStep::interpreted, &WarmUpStep::templates,
                                                       &WarmUpStep::optimized,   &WarmUpStep::native,
                                                       &WarmUpStep::compiling,   &WarmUpStep::collecting};

struct Finding {
  std::string kind;
  double share = 0, ms = 0;
  int64_t samples = 0;
  std::string method;
  int line = 0;
  std::string place;
  std::string text, advice;
};

struct Call {
  int caller = kNoIndex;
  std::string name;
  std::string tier;
  double ms = 0;  // with its callees
};

struct Event {
  std::string kind;
  double start_ms = 0, duration_ms = 0;
  std::string subject;
  std::string detail;
};

// --- Allocations and waits ---

struct SiteStack {
  double share = 0;
  std::vector<std::string> frames;  // innermost first
};

struct AllocatedAmount {
  int64_t bytes = 0, objects = 0, samples = 0;
  std::optional<double> surviving_share;
};

struct AllocatedType {
  std::string type;
  AllocatedAmount amount;
};

struct AllocationSite {
  std::string type;
  std::string method;
  int line = 0;
  std::string place, library_place;
  std::string escape;
  AllocatedAmount amount;
  std::vector<SiteStack> stacks;
};

struct AllocationProfile {
  AllocatedAmount amount;
  std::vector<AllocatedType> types;
  std::vector<AllocationSite> sites;
};

struct ThreadAtLock {
  std::string thread, frame;
  double ms = 0;
};

struct WaitSite {
  std::string state, lock;
  std::string method;
  int line = 0;
  std::string place;
  double ms = 0;
  int64_t samples = 0;
  std::vector<ThreadAtLock> waiters, holders;
  std::vector<SiteStack> stacks;
};

// --- The code of hot methods ---

struct CodePlace {
  std::string method;
  int bci = 0;
  int line = 0;
  int caller = kNoIndex;
};

struct CodeLine {
  std::string kind;
  std::string text;
  int place = kNoIndex;
  uint32_t offset = 0;
  double ms = 0;
};

struct InliningSite {
  std::string callee;
  int bci = 0;
  int depth = 0;
  bool inlined = false;
  std::string reason;
};

struct MachineCode {
  std::string method;
  std::string why;
  std::string tier = "templates";
  uint32_t bytes = 0;
  std::vector<CodePlace> places;
  std::vector<CodeLine> lines;
  std::vector<InliningSite> inlining;
};

struct BytecodeLine {
  int bci = 0;
  int line = 0;
  std::string text;
};

struct Receiver {
  std::string name;
  uint32_t hits = 0;
};

struct CacheState {
  int bci = 0;
  std::string state;
  std::vector<Receiver> receivers;
  uint32_t misses = 0;
};

struct MethodDetails {
  std::string name;
  std::string module;
  std::string source_file;
  std::vector<BytecodeLine> bytecode;
  std::vector<CacheState> inline_caches;
  int compilation = kNoIndex;
};

struct RunProfile {
  int version = kFormatVersion;
  std::string class_path;
  double wall_ms = 0, startup_wall_ms = 0;
  int64_t samples = 0;
  double sampling_ms = 0;
  TimeSplit split_ms;
  std::vector<MethodTime> methods;  // hottest first
  std::vector<Call> calls;          // a caller comes before its callees
  std::vector<Event> events;
  std::vector<MethodDetails> details;
  std::vector<MachineCode> compilations;
  std::vector<Finding> findings;
  std::vector<ThreadTime> threads;
  std::vector<WarmUpStep> warm_up;
  int64_t omitted_events = 0;
  std::optional<AllocationProfile> allocations;
  std::optional<std::vector<WaitSite>> waits;
};

}  // namespace tamp::inspect
