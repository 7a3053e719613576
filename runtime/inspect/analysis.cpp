// Turns sampled stacks into times by method and by call. An address in compiled code stands for all the
// methods inlined there, so a method keeps its own time whichever tier runs it.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "runtime/base/options.h"
#include "runtime/inspect/recording.h"
#include "runtime/object/class.h"
#include "runtime/object/method.h"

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

  struct MergedCall {
    int caller;
    Tally* tally;  // null unless it is a method's
    const Activity* activity;
    int64_t nanos;
  };

  Tally& tally_of(const Method& method) {
    Tally*& known = tally_of_method_[&method];
    if (known != nullptr) return *known;
    const std::string name = stable_name(method);
    heat_.methods[name].method = &method;
    known = &tallies_.try_emplace(name, Tally{{name}, &heat_.methods[name]}).first->second;
    return *known;
  }

  int enter(int caller, const Method* method, const Activity& activity) {
    Tally* tally = method != nullptr ? &tally_of(*method) : nullptr;
    const auto [found, is_new] = call_indices_.try_emplace({caller, tally, &activity}, calls_.size());
    if (is_new) calls_.push_back({caller, tally, &activity});
    return found->second;
  }

  int enter(int caller, const CodePosition& position) {
    if (position.caller == nullptr) return enter(caller, position.method, kCompiled);
    return enter(enter(caller, *position.caller), position.method, kInlined);
  }

  int enter(int caller, Step step) {
    switch (step.kind) {
      case Step::Kind::Interpreted:
        return enter(caller, static_cast<const Method*>(step.place), kInterpreted);
      case Step::Kind::Native: return enter(caller, static_cast<const Method*>(step.place), kNative);
      case Step::Kind::Compiled: return enter_code(caller, static_cast<const uint8_t*>(step.place));
      case Step::Kind::Compiling: return enter(caller, nullptr, kCompiling);
      case Step::Kind::Collecting: return enter(caller, nullptr, kCollecting);
      case Step::Kind::Omitted: return enter(caller, nullptr, kOmitted);
    }
    UNREACHABLE();
  }

  int enter_code(int caller, const uint8_t* address) {
    const CompilationReport* report = compilation_at(address);
    if (report == nullptr) return caller;
    const CodePosition* position = position_of(*report, address);
    return position != nullptr ? enter(caller, *position) : enter(caller, report->method, kCompiled);
  }

  const CodePosition* position_of(const CompilationReport& report, const uint8_t* address) {
    std::vector<CodeSpan>& spans = spans_[&report];
    if (spans.empty()) spans = report.spans();
    const auto after = std::partition_point(spans.begin(), spans.end(), [&](const CodeSpan& span) {
      return report.code + span.offset <= address;
    });
    return after == spans.begin() ? nullptr : after[-1].position;
  }

  // Null for code that another thread installed as the run ended, and had yet to report.
  const CompilationReport* compilation_at(const uint8_t* address) const {
    const auto after = recording_.compilations.upper_bound(address);
    if (after == recording_.compilations.begin()) return nullptr;
    const CompilationReport& report = std::prev(after)->second;
    return address < report.code + report.code_bytes ? &report : nullptr;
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
    if (const CompilationReport* report = compilation_at(address))
      call.tally->heat->nanos_in_code[report] += node.nanos;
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
    for (const auto& [name, tally] : tallies_) profile_.methods.push_back(tally.time);
    std::stable_sort(
        profile_.methods.begin(), profile_.methods.end(), [](const MethodTime& a, const MethodTime& b) {
          return std::pair(a.self_ms(), a.with_callees_ms) > std::pair(b.self_ms(), b.with_callees_ms);
        });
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
  std::map<std::string, Tally> tallies_;
  std::map<const Method*, Tally*> tally_of_method_;
  std::map<const CompilationReport*, std::vector<CodeSpan>> spans_;
  std::vector<MergedCall> calls_;
  std::map<std::tuple<int, const Tally*, const Activity*>, int> call_indices_;
};

}  // namespace

std::string stable_name(const Class& type) {
  const std::string name = type.java_name();
  return name.substr(0, name.find('/'));
}

std::string stable_name(const Method& method) {
  return fmt::format("{}.{}{}", stable_name(*method.holder), method.name.text(), method.descriptor.text());
}

RunProfile analyse(const Recording& recording, Heat& heat) {
  RunProfile profile = {.class_path = *options.find_property("java.class.path"),
                        .wall_ms = to_millis(recording.wall_nanos),
                        .startup_wall_ms = to_millis(recording.startup_wall_nanos),
                        .sampling_ms = to_millis(recording.overhead_nanos),
                        .split_ms = {.startup = to_millis(recording.startup_cpu_nanos)},
                        .events = recording.events};
  Analysis(recording, profile, heat).run();
  return profile;
}

}  // namespace tamp::inspect
