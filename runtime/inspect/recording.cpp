#include "runtime/inspect/recording.h"

#include <algorithm>
#include <set>
#include "runtime/meta/method.h"

namespace tamp::inspect {
namespace {

using Kind = Place::Kind;

bool has_loop(const Method& method) {
  for (int bci = 0; bci < std::ssize(method.code);) {
    const Bytecode bytecode = decode(method.code, bci);
    if ((bytecode.flow() == Flow::Branch || bytecode.flow() == Flow::Jump) && bytecode.operand <= bci)
      return true;
    bci = bytecode.next_bci;
  }
  return false;
}

// An address in compiled code stands for all the methods inlined there, so a method keeps its own time
// whichever tier runs it. Code that was compiled before the profiler was started has no report.
class Resolver {
 public:
  Resolver(Recording& recording, const CompilationReports& reports) : to_(recording), reports_(reports) {}

  // One compilation at a time, since the answers come from notes that are too large to keep.
  void locate_new_addresses(const CallTree& samples) {
    std::map<const CompilationReport*, std::set<const uint8_t*>> wanted;
    for (const CallTree::Node& node : samples.nodes().subspan(1)) {
      if (node.step.kind != Step::Kind::Compiled) continue;
      const auto* address = static_cast<const uint8_t*>(node.step.place);
      const CompilationReport* report = reports_.at(address);
      if (report != nullptr && !to_.locations[report].contains(address)) wanted[report].insert(address);
    }
    for (const auto& [report, addresses] : wanted)
      locate(*report, std::vector(addresses.begin(), addresses.end()));
  }

  void add(std::span<const CallTree::Node> nodes, const CallTree::Node& sampled) {
    stack_.clear();
    if (Location* location = location_of(sampled.step)) {
      location->nanos += sampled.nanos;
      if (location->stand_in != nullptr) stack_.push_back(location->stand_in);
    }
    for (const CallTree::Node* node = &sampled; node != nodes.data(); node = &nodes[node->parent])
      add_innermost_first(node->step);
    if (stack_.size() == 1) stack_.insert(stack_.begin(), &to_.omitted);
    if (MethodRecord* method = stack_.front()->method) method->own_nanos += sampled.nanos;
    std::ranges::reverse(stack_);
    to_.cpu.at(to_.cpu.node_for(stack_, to_.omitted)) += {sampled.nanos, sampled.samples};
  }

 private:
  void locate(const CompilationReport& report, const std::vector<const uint8_t*>& addresses) {
    report.locate(
        addresses, [&](const uint8_t* address, std::span<const LocatedFrame> frames, const Method* stand_in) {
          Location& location = to_.locations[&report][address];
          for (const auto& [position, remark] : frames) {
            const Kind kind = position->caller != nullptr ? Kind::Inlined : Kind::Compiled;
            location.frames.push_back(
                &to_.places.frame(kind, *position->method, position->bci, report.is_optimized, remark));
            std::optional<bool>& known = location.frames.back()->method->has_loop;
            if (!known) known = has_loop(*position->method);
          }
          if (stand_in != nullptr)
            location.stand_in =
                &to_.places.frame(Kind::Inlined, *stand_in, Place::kUnknownBci, report.is_optimized);
        });
  }

  Location* location_of(Step step) {
    const CompilationReport* report = step.kind == Step::Kind::Compiled ? reports_.at(step.place) : nullptr;
    return report != nullptr ? &to_.locations[report][static_cast<const uint8_t*>(step.place)] : nullptr;
  }

  void add_innermost_first(Step step) {
    const auto frame = [&](Kind kind) {
      stack_.push_back(&to_.places.frame(kind, *static_cast<const Method*>(step.place)));
    };
    const auto label = [&](Kind kind, std::string_view text) {
      stack_.push_back(&to_.places.labelled(kind, text));
    };
    switch (step.kind) {
      case Step::Kind::Thread: return label(Kind::Thread, *static_cast<const std::string*>(step.place));
      case Step::Kind::Interpreted: return frame(Kind::Interpreted);
      case Step::Kind::Native: return frame(Kind::Native);
      case Step::Kind::Compiling: return label(Kind::Compiling, "compiling");
      case Step::Kind::Collecting: return label(Kind::Collecting, "collecting");
      case Step::Kind::Omitted: return stack_.push_back(&to_.omitted);
      case Step::Kind::Compiled:
        if (const Location* location = location_of(step))
          stack_.insert(stack_.end(), location->frames.rbegin(), location->frames.rend());
    }
  }

  Recording& to_;
  const CompilationReports& reports_;
  Stack stack_;
};

void keep_hottest(std::vector<std::pair<int64_t, const void*>>& candidates, std::vector<const void*>& kept) {
  std::ranges::sort(candidates, std::greater());
  candidates.resize(std::min(candidates.size(), tuning::kDetailedMethods));
  for (const auto& [nanos, address] : candidates) kept.push_back(address);
}

}  // namespace

void CompilationReports::add(std::unique_ptr<const CompilationReport> report) {
  const void* start = report->code.data();
  by_start_[start] = std::move(report);
}

std::unique_ptr<const CompilationReport> CompilationReports::take(const void* start) {
  auto entry = by_start_.extract(start);
  return entry ? std::move(entry.mapped()) : nullptr;
}

const CompilationReport* CompilationReports::at(const void* address) const {
  const auto after = by_start_.upper_bound(address);
  if (after == by_start_.begin()) return nullptr;
  const CompilationReport& report = *std::prev(after)->second;
  return address < std::to_address(report.code.end()) ? &report : nullptr;
}

const CompilationReport* CompilationReports::newest_of(const Method& method) const {
  const auto found = std::find_if(by_start_.rbegin(), by_start_.rend(),
                                  [&](const auto& entry) { return &entry.second->method == &method; });
  return found != by_start_.rend() ? found->second.get() : nullptr;
}

void EventLog::add(Event event) {
  if (earliest_.size() < tuning::kMostEvents / 2) return earliest_.push_back(std::move(event));
  latest_.push_back(std::move(event));
  if (latest_.size() <= tuning::kMostEvents / 2) return;
  latest_.pop_front();
  omitted_count_++;
}

std::vector<Event> EventLog::all() const {
  std::vector<Event> events = earliest_;
  events.insert(events.end(), latest_.begin(), latest_.end());
  return events;
}

void Recording::resolve(const CallTree& samples, const CompilationReports& reports) {
  Resolver resolver(*this, reports);
  resolver.locate_new_addresses(samples);
  for (const CallTree::Node& node : samples.nodes().subspan(1))
    if (node.nanos != 0) resolver.add(samples.nodes(), node);
}

std::vector<const void*> Recording::worth_keeping() const {
  std::vector<std::pair<int64_t, const void*>> methods, code;
  for (const auto& [name, record] : places.methods())
    if (record.own_nanos != 0 && record.method != nullptr)
      methods.emplace_back(record.own_nanos, record.method);
  for (const auto& [report, addresses] : locations) {
    int64_t nanos = 0;
    for (const auto& [address, location] : addresses) nanos += location.nanos;
    if (nanos != 0) code.emplace_back(nanos, report->code.data());
  }
  std::vector<const void*> kept;
  keep_hottest(methods, kept);
  keep_hottest(code, kept);
  return kept;
}

}  // namespace tamp::inspect
