// Turns sampled stacks into times by method and by call. An address in compiled code stands for all the
// methods inlined there, so a method keeps its own time whichever tier runs it.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/options.h"
#include "runtime/inspect/recording.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"

namespace tamp::inspect {
namespace {

// What a call's own time counts as.
struct Activity {
  const char* name;
  double TimeSplit::*phase;
  double MethodTime::*column;  // null if the call is not a method's
};
constexpr Activity kInterpreted = {"interpreted", &TimeSplit::interpreting, &MethodTime::interpreted_ms},
                   kCompiled = {"compiled", &TimeSplit::compiled, &MethodTime::compiled_ms},
                   kInlined = {"inlined", &TimeSplit::compiled, &MethodTime::inlined_ms},
                   kNative = {"native", &TimeSplit::native, &MethodTime::native_ms},
                   kCompiling = {"compiling", &TimeSplit::compiling},
                   kCollecting = {"collecting", &TimeSplit::collecting},
                   kOmitted = {"omitted", &TimeSplit::native};

class Analysis {
 public:
  Analysis(const Recording& recording, RunProfile& profile, Heat& heat)
      : recording_(recording), profile_(profile), heat_(heat) {}

  void run() {
    locate_addresses();
    std::vector<int> call_of_node = {kNoIndex};
    for (const CallTree::Node& node : recording_.calls.subspan(1)) {
      call_of_node.push_back(enter(call_of_node[node.parent], node.step));
      if (node.nanos != 0 && call_of_node.back() != kNoIndex) charge(calls_[call_of_node.back()], node);
    }
    for (auto call = calls_.rbegin(); call != calls_.rend(); ++call)
      if (call->caller != kNoIndex) calls_[call->caller].nanos += call->nanos;
    list_methods();
    list_calls();
  }

 private:
  // Methods of one name, such as a class's in two loaders, share this.
  struct Tally {
    MethodTime time;
    MethodHeat* heat;
  };

  // Of an address. It is empty in code that another thread installed as the run ended, and had yet to report.
  struct Location {
    const CompilationReport* report = nullptr;
    std::vector<Tally*> methods;  // innermost first
  };

  struct MergedCall {
    int caller;
    Tally* tally;  // null unless it is a method's
    const Activity* activity;
    int next_sibling;
    int first_callee = kNoIndex;
    int64_t nanos = 0;
  };

  Tally& tally_of(const Method& method) {
    Tally*& known = tally_of_method_[&method];
    if (known != nullptr) return *known;
    const auto [entry, is_new] = heat_.methods.try_emplace(stable_name(method), MethodHeat{&method});
    auto& [name, heat] = *entry;
    return *(known = is_new ? &tallies_.emplace_back(Tally{{name}, &heat}) : tally_of_method_[heat.method]);
  }

  // One compilation at a time, since the answers come from notes that are too large to keep.
  void locate_addresses() {
    std::vector<const uint8_t*> addresses;
    for (const CallTree::Node& node : recording_.calls)
      if (node.step.kind == Step::Kind::Compiled)
        addresses.push_back(static_cast<const uint8_t*>(node.step.place));
    std::sort(addresses.begin(), addresses.end());
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());

    auto end = addresses.begin();
    for (const auto& report : recording_.compilations) {
      const auto first = std::lower_bound(end, addresses.end(), report->code.data());
      end = std::lower_bound(first, addresses.end(), std::to_address(report->code.end()));
      report->locate({first, end}, [&](const uint8_t* address, const CodePosition& innermost) {
        Location& location = locations_[address] = {report.get()};
        for (const CodePosition* position = &innermost; position != nullptr; position = position->caller)
          location.methods.push_back(&tally_of(*position->method));
      });
    }
  }

  int enter(int caller, Tally* tally, const Activity& activity) {
    int& first = caller == kNoIndex ? first_outermost_ : calls_[caller].first_callee;
    for (int call = first; call != kNoIndex; call = calls_[call].next_sibling)
      if (calls_[call].tally == tally && calls_[call].activity == &activity) return call;
    const int added = static_cast<int>(calls_.size());
    calls_.push_back({caller, tally, &activity, std::exchange(first, added)});
    return added;
  }

  int enter(int caller, Step step) {
    switch (step.kind) {
      case Step::Kind::Interpreted:
        return enter(caller, &tally_of(*static_cast<const Method*>(step.place)), kInterpreted);
      case Step::Kind::Native:
        return enter(caller, &tally_of(*static_cast<const Method*>(step.place)), kNative);
      case Step::Kind::Compiled: return enter_code(caller, static_cast<const uint8_t*>(step.place));
      case Step::Kind::Compiling: return enter(caller, nullptr, kCompiling);
      case Step::Kind::Collecting: return enter(caller, nullptr, kCollecting);
      case Step::Kind::Omitted: return enter(caller, nullptr, kOmitted);
    }
    UNREACHABLE();
  }

  int enter_code(int caller, const uint8_t* address) {
    const std::vector<Tally*>& methods = locations_[address].methods;
    for (auto method = methods.rbegin(); method != methods.rend(); ++method)
      caller = enter(caller, *method, method == methods.rbegin() ? kCompiled : kInlined);
    return caller;
  }

  void charge(MergedCall& call, const CallTree::Node& node) {
    call.nanos += node.nanos;
    profile_.samples += node.samples;
    profile_.split_ms.*call.activity->phase += to_millis(node.nanos);
    if (call.tally == nullptr) return;
    call.tally->time.samples += node.samples;
    call.tally->time.*call.activity->column += to_millis(node.nanos);
    if (node.step.kind != Step::Kind::Compiled) return;
    const auto* address = static_cast<const uint8_t*>(node.step.place);
    heat_.nanos_at_instruction[address] += node.nanos;
    const CompilationReport* report = locations_[address].report;
    if (report == nullptr) return;
    call.tally->heat->nanos_in_code[report] += node.nanos;
    if (report->is_optimized) call.tally->time.optimized_ms += to_millis(node.nanos);
  }

  bool is_recursive(const MergedCall& call) const {
    for (int caller = call.caller; caller != kNoIndex; caller = calls_[caller].caller)
      if (calls_[caller].tally == call.tally) return true;
    return false;
  }

  void list_methods() {
    for (const MergedCall& call : calls_)
      if (call.tally != nullptr && !is_recursive(call))
        call.tally->time.with_callees_ms += to_millis(call.nanos);
    const auto is_hotter = [](const MethodTime& a, const MethodTime& b) {
      return std::pair(a.self_ms(), a.with_callees_ms) > std::pair(b.self_ms(), b.with_callees_ms);
    };
    profile_.methods.reserve(tallies_.size());
    for (const Tally& tally : tallies_) profile_.methods.push_back(tally.time);
    std::stable_sort(profile_.methods.begin(), profile_.methods.end(), is_hotter);
  }

  // A caller takes at least as long as its callee, so it is never left out alone.
  void list_calls() {
    const double smallest_ms = profile_.split_ms.total() * tuning::kSmallestCallShare;
    std::vector<int> listed_as;
    for (const MergedCall& call : calls_) {
      listed_as.push_back(static_cast<int>(profile_.calls.size()));
      if (to_millis(call.nanos) < smallest_ms) continue;
      profile_.calls.push_back({call.caller == kNoIndex ? kNoIndex : listed_as[call.caller],
                                call.tally ? call.tally->time.name : fmt::format("[{}]", call.activity->name),
                                call.activity->name, to_millis(call.nanos)});
    }
  }

  const Recording& recording_;
  RunProfile& profile_;
  Heat& heat_;
  std::deque<Tally> tallies_;
  std::unordered_map<const Method*, Tally*> tally_of_method_;
  std::unordered_map<const uint8_t*, Location> locations_;
  std::vector<MergedCall> calls_;
  int first_outermost_ = kNoIndex;
};

}  // namespace

std::string stable_name(const Class& type) {
  std::string name = type.java_name();
  name.resize(std::min(name.find('/'), name.size()));
  return name;
}

std::string stable_name(const Method& method) {
  std::string name = stable_name(*method.holder);
  name.reserve(name.size() + 1 + method.name.text().size() + method.descriptor.text().size());
  name.append(".").append(method.name.text()).append(method.descriptor.text());
  return name;
}

RunProfile analyse(const Recording& recording, Heat& heat) {
  RunProfile profile = {.class_path = *options.find_property("java.class.path"),
                        .wall_ms = to_millis(recording.wall_nanos),
                        .startup_wall_ms = to_millis(recording.startup_wall_nanos),
                        .sampling_ms = to_millis(recording.overhead_nanos),
                        .split_ms = {.startup = to_millis(recording.startup_cpu_nanos)}};
  Analysis(recording, profile, heat).run();
  return profile;
}

void add_events(RunProfile& profile, const Recording& recording) {
  profile.events.reserve(recording.events.size());
  for (const LoggedEvent& event : recording.events) {
    const CompilationReport* report = event.compilation;
    profile.events.push_back({event.kind, to_millis(event.end_nanos - event.nanos), to_millis(event.nanos),
                              event.method != nullptr ? stable_name(*event.method) : event.cause,
                              report != nullptr
                                  ? fmt::format("{}; {} bytes of code from the {}", report->why(),
                                                report->code.size(), report->tier_name())
                                  : event.detail});
  }
}

}  // namespace tamp::inspect
