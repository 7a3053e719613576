// Adds up CPU time by phase, by method, by thread and by call.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/inspect/reports/reports.h"

namespace tamp::inspect {
namespace {

// What the time at a place counts as.
struct Account {
  const char* tier;
  double TimeSplit::*phase;
  double MethodTime::*column;  // null if the place is not a method's
};

Account account_of(const Place& place) {
  switch (place.kind) {
    case Place::Kind::Interpreted:
      return {"interpreted", &TimeSplit::interpreting, &MethodTime::interpreted_ms};
    case Place::Kind::Compiled: return {"compiled", &TimeSplit::compiled, &MethodTime::compiled_ms};
    case Place::Kind::Inlined: return {"inlined", &TimeSplit::compiled, &MethodTime::inlined_ms};
    case Place::Kind::Native: return {"native", &TimeSplit::native, &MethodTime::native_ms};
    case Place::Kind::Compiling: return {"compiling", &TimeSplit::compiling};
    case Place::Kind::Collecting: return {"collecting", &TimeSplit::collecting};
    default: return {"omitted", &TimeSplit::compiled};
  }
}

class MethodTable {
 public:
  void add(const Stack& stack, const Measure& measure) {
    const double millis = to_millis(measure.amount);
    total_ms_ += millis;
    stacks_++;
    for (const Place* place : stack) {
      if (!place->is_frame()) continue;
      Row& row = rows_[place->method];
      if (std::exchange(row.last_stack, stacks_) != stacks_) row.time.with_callees_ms += millis;
    }
    const Place& innermost = *stack.back();
    if (!innermost.is_frame()) return;
    MethodTime& time = rows_[innermost.method].time;
    time.samples += measure.samples;
    time.*account_of(innermost).column += millis;
    if (innermost.is_optimized) time.optimized_ms += millis;
  }

  double total_ms() const { return total_ms_; }

  std::vector<MethodTime> hottest_first() const {
    std::vector<MethodTime> times;
    for (const auto& [method, row] : rows_) times.emplace_back(row.time).name = method->name;
    std::ranges::sort(times, [](const MethodTime& a, const MethodTime& b) {
      return std::tuple(b.self_ms(), b.with_callees_ms, std::string_view(a.name)) <
             std::tuple(a.self_ms(), a.with_callees_ms, std::string_view(b.name));
    });
    return times;
  }

 private:
  struct Row {
    MethodTime time;
    int last_stack = 0;  // so that recursion counts once
  };

  std::unordered_map<const MethodRecord*, Row> rows_;
  double total_ms_ = 0;
  int stacks_ = 0;
};

// Keeps the first rows in either order.
ThreadTime describe_thread(std::string_view name, const MethodTable& table) {
  ThreadTime thread = {std::string(name), table.total_ms(), table.hottest_first()};
  std::vector<MethodTime>& methods = thread.methods;
  if (methods.size() <= 2 * tuning::kFlatProfileRows) return thread;
  std::stable_sort(
      methods.begin() + tuning::kFlatProfileRows, methods.end(),
      [](const MethodTime& a, const MethodTime& b) { return a.with_callees_ms > b.with_callees_ms; });
  methods.resize(2 * tuning::kFlatProfileRows);
  return thread;
}

// Merges the threads, and a method's bytecodes. A caller takes at least as long as its callee, so it is never
// left out alone.
std::vector<Call> list_calls(const StackTree& cpu, double smallest_ms) {
  struct Merged {
    int caller;
    const Place* place;
    int64_t nanos = 0;
  };
  std::vector<Merged> merged;
  std::map<std::tuple<int, Place::Kind, const MethodRecord*>, int> known;
  std::vector<int> merged_of_node = {kNoIndex};
  for (const auto& [place, parent, own] : cpu.nodes().subspan(1)) {
    int call = merged_of_node[parent];
    if (place->kind != Place::Kind::Thread) {
      const auto [entry, is_new] = known.try_emplace({call, place->kind, place->method}, merged.size());
      if (is_new) merged.push_back({call, place});
      merged[call = entry->second].nanos += own.amount;
    }
    merged_of_node.push_back(call);
  }
  for (auto call = merged.rbegin(); call != merged.rend(); ++call)
    if (call->caller != kNoIndex) merged[call->caller].nanos += call->nanos;

  std::vector<Call> calls;
  std::vector<int> listed_as;
  for (const auto& [caller, place, nanos] : merged) {
    listed_as.push_back(static_cast<int>(calls.size()));
    if (to_millis(nanos) < smallest_ms) continue;
    calls.push_back({caller == kNoIndex ? kNoIndex : listed_as[caller],
                     place->is_frame() ? place->method->name : fmt::format("[{}]", place->label),
                     account_of(*place).tier, to_millis(nanos)});
  }
  return calls;
}

}  // namespace

void add_times(RunProfile& profile, const StackTree& cpu) {
  MethodTable all;
  std::map<std::string_view, MethodTable> by_thread;
  cpu.for_each_stack([&](const Stack& stack, const Measure& measure) {
    profile.samples += measure.samples;
    profile.split_ms.*account_of(*stack.back()).phase += to_millis(measure.amount);
    all.add(stack, measure);
    by_thread[stack.front()->label].add(stack, measure);
  });
  profile.methods = all.hottest_first();
  for (const auto& [name, table] : by_thread) profile.threads.push_back(describe_thread(name, table));
  std::ranges::stable_sort(profile.threads, std::greater(), &ThreadTime::cpu_ms);
  profile.threads.resize(std::min(profile.threads.size(), tuning::kListedThreads));
  profile.calls = list_calls(cpu, profile.split_ms.total() * tuning::kSmallestCallShare);
}

}  // namespace tamp::inspect
