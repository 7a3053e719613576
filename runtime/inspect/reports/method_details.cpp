// Adds the bytecode, machine code, inlining and inline caches of the hottest methods to a profile.
#include <algorithm>
#include <utility>

#include "runtime/inspect/bytecode_text.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/meta/class.h"
#include "runtime/meta/method.h"
#include "runtime/meta/module.h"
#include "runtime/meta/profile.h"

namespace tamp::inspect {
namespace {

const char* name_of(InlineCache::State state) {
  switch (state) {
    case InlineCache::State::Empty: return "empty";
    case InlineCache::State::Monomorphic: return "monomorphic";
    case InlineCache::State::Polymorphic: return "polymorphic";
    case InlineCache::State::Megamorphic: return "megamorphic";
  }
  UNREACHABLE();
}

const char* name_of(ListingLine::Kind kind) {
  switch (kind) {
    case ListingLine::Kind::Bytecode: return "bytecode";
    case ListingLine::Kind::Instruction: return "instruction";
    case ListingLine::Kind::Remark: return "remark";
  }
  UNREACHABLE();
}

CacheState describe(const InlineCache& cache) {
  CacheState state = {
      .bci = static_cast<int>(cache.bci), .state = name_of(cache.state()), .misses = cache.misses};
  for (const InlineCache::Entry& entry : cache.entries)
    if (const Class* receiver = entry.receiver)
      state.receivers.push_back({stable_name(*receiver), entry.hits});
  return state;
}

std::string source_path(const Class& type) {
  if (!type.source_file) return "";
  const std::string package(type.package->name.text());
  return (package.empty() ? "" : package + '/') + type.source_file.c_str();
}

MethodDetails describe(const Method& method) {
  const Module& module = method.holder->module();
  MethodDetails details = {.name = stable_name(method),
                           .module = module.is_named() ? module.name.c_str() : "",
                           .source_file = source_path(*method.holder)};
  for (int bci = 0; bci < std::ssize(method.code); bci = decode(method.code, bci).next_bci)
    details.bytecode.push_back({bci, method.line_at(bci), bytecode_text(method, bci)});
  if (const MethodProfile* profile = method.profile)
    for (const InlineCache& cache : profile->caches) details.inline_caches.push_back(describe(cache));
  return details;
}

// Numbers the places of one listing, each after its caller.
class PlaceList {
 public:
  explicit PlaceList(std::vector<CodePlace>& places) : places_(places) {}

  int index_of(const CodePosition* position) {
    if (position == nullptr) return kNoIndex;
    const auto [entry, is_new] = indices_.try_emplace(position);
    int& index = entry->second;
    if (!is_new) return index;
    const int caller = index_of(position->caller);
    const Method& method = *position->method;
    if (std::exchange(named_, &method) != &method) name_ = stable_name(method);
    places_.push_back({name_, position->bci, method.line_at(position->bci), caller});
    return index = static_cast<int>(places_.size()) - 1;
  }

 private:
  std::vector<CodePlace>& places_;
  std::unordered_map<const CodePosition*, int> indices_;
  const Method* named_ = nullptr;  // neighbours are mostly in one method
  std::string name_;
};

// A sample may name any byte of an instruction.
void add_heat(MachineCode& code, const CompilationReport& report, const Locations& heat) {
  auto sample = heat.rbegin();
  for (auto line = code.lines.rbegin(); line != code.lines.rend(); ++line) {
    if (line->kind != std::string_view(name_of(ListingLine::Kind::Instruction))) continue;
    for (; sample != heat.rend() && sample->first >= &report.code[line->offset]; ++sample)
      line->ms += to_millis(sample->second.nanos);
  }
}

MachineCode describe(const CompilationReport& report, const Recording& recording) {
  MachineCode code = {.method = stable_name(report.method),
                      .why = report.why(),
                      .tier = report.tier_name(),
                      .bytes = static_cast<uint32_t>(report.code.size())};
  PlaceList places(code.places);
  Listing listing = report.listing();
  code.lines.reserve(listing.lines.size());
  for (ListingLine& line : listing.lines)
    code.lines.push_back(
        {name_of(line.kind), std::move(line.text), places.index_of(line.position), line.offset});
  if (const auto heat = recording.locations.find(&report); heat != recording.locations.end())
    add_heat(code, report, heat->second);
  for (const InliningNote& note : listing.inlining)
    code.inlining.push_back({stable_name(*note.callee), note.bci, note.depth, note.inlined, note.reason});
  return code;
}

// The code in which the method spent most of its time, its own or not. Null if there is none.
const CompilationReport* main_compilation(const MethodRecord& method, const Recording& recording) {
  const CompilationReport* hottest = nullptr;
  for (int64_t most_nanos = 0; const auto& [report, locations] : recording.locations) {
    int64_t nanos = 0;
    for (const auto& [address, location] : locations)
      if (location.nanos != 0 && location.innermost().method == &method) nanos += location.nanos;
    if (nanos > most_nanos) hottest = report;
    most_nanos = std::max(most_nanos, nanos);
  }
  return hottest;
}

std::vector<std::string> methods_to_describe(const RunProfile& profile) {
  std::vector<std::string> names;
  for (const MethodTime& time : profile.methods)
    if (names.size() < tuning::kDetailedMethods) names.push_back(time.name);
  for (const Finding& finding : profile.findings)
    if (!finding.method.empty() && std::ranges::count(names, finding.method) == 0)
      names.push_back(finding.method);
  return names;
}

}  // namespace

void add_details(RunProfile& profile, const Recording& recording, const CompilationReports& compilations) {
  std::map<const CompilationReport*, int> listed;
  for (const std::string& name : methods_to_describe(profile)) {
    const MethodRecord& method = recording.places.methods().at(name);
    if (method.method == nullptr) continue;
    profile.details.push_back(describe(*method.method));
    const CompilationReport* report = main_compilation(method, recording);
    if (report == nullptr) report = compilations.newest_of(*method.method);
    if (report == nullptr) continue;
    const auto [entry, is_new] = listed.try_emplace(report, profile.compilations.size());
    if (is_new) profile.compilations.push_back(describe(*report, recording));
    profile.details.back().compilation = entry->second;
  }
}

}  // namespace tamp::inspect
