// Groups the samples of allocations and of waits by the source line that they come from.
#include <fmt/core.h>

#include <algorithm>

#include <cmath>
#include "runtime/inspect/reports/reports.h"

namespace tamp::inspect {
namespace {

using Kind = Place::Kind;

// The largest few.
template <typename Row, typename Size>
void keep_largest(std::vector<Row>& rows, Size size, size_t count) {
  std::ranges::stable_sort(rows, std::greater(), size);
  rows.resize(std::min(rows.size(), count));
}

std::string label_of(const Stack& stack, Kind kind) {
  const Place* place = innermost_of_kind(stack, kind);
  return place != nullptr ? std::string(place->label) : "";
}

std::string frame_text(const Place& frame) {
  return fmt::format("{} ({})", frame.method->brief_name(), frame.source_position());
}

const Place* innermost_frame(const Stack& stack) {
  const auto found = std::find_if(stack.rbegin(), stack.rend(), std::mem_fn(&Place::is_frame));
  return found != stack.rend() ? *found : nullptr;
}

// The same line in any tier is the same site.
struct Line {
  std::string method;
  std::string place = "the VM";
  int number = -1;

  static Line of(const Place* frame) {
    return frame != nullptr ? Line{frame->method->name, frame->source_position(), frame->line} : Line();
  }
  auto operator<=>(const Line&) const = default;  // NOLINT(modernize-use-nullptr): Clang 14 errs
};

// What leads to one site.
class Stacks {
 public:
  void add(const Stack& stack, const Measure& measure) {
    std::vector<std::pair<const MethodRecord*, int>> lines;
    for (auto place = stack.rbegin(); place != stack.rend() && lines.size() < tuning::kListedFrames; ++place)
      if ((*place)->is_frame()) lines.emplace_back((*place)->method, (*place)->line);
    amounts_[lines] += measure.amount;
    total += measure;
  }

  std::vector<SiteStack> commonest() const {
    std::vector<const decltype(amounts_)::value_type*> entries;
    for (const auto& entry : amounts_) entries.push_back(&entry);
    keep_largest(
        entries, [](const auto* entry) { return entry->second; }, tuning::kStacksPerSite);
    std::vector<SiteStack> stacks;
    for (const auto* entry : entries) {
      SiteStack& stack = stacks.emplace_back(
          SiteStack{static_cast<double>(entry->second) / static_cast<double>(total.amount)});
      for (const auto& [method, line] : entry->first)
        stack.frames.push_back(fmt::format("{} ({})", method->brief_name(), method->source_position(line)));
    }
    return stacks;
  }

  Measure total;

 private:
  std::map<std::vector<std::pair<const MethodRecord*, int>>, int64_t> amounts_;
};

AllocatedAmount amount_of(const Measure& measure) {
  AllocatedAmount amount = {measure.amount, std::llround(measure.objects), measure.samples};
  if (measure.collected_bytes != 0)
    amount.surviving_share =
        static_cast<double>(measure.surviving_bytes) / static_cast<double>(measure.collected_bytes);
  return amount;
}

}  // namespace

AllocationProfile list_allocations(const StackTree& allocations) {
  struct Site {
    Stacks stacks;
    std::string escape;
  };
  Measure total;
  std::map<std::string, Measure> by_type;
  std::map<std::tuple<std::string, Line, Line>, Site> by_site;
  allocations.for_each_stack([&](const Stack& stack, const Measure& measure) {
    const std::string type = label_of(stack, Kind::Allocated);
    const Place* innermost = innermost_frame(stack);
    total += measure;
    by_type[type] += measure;
    Site& site = by_site[{type, Line::of(program_frame(stack)), Line::of(innermost)}];
    site.stacks.add(stack, measure);
    if (innermost != nullptr && innermost->explanation != nullptr) site.escape = innermost->explanation->text;
  });

  AllocationProfile profile = {amount_of(total)};
  for (const auto& [type, measure] : by_type) profile.types.push_back({type, amount_of(measure)});
  for (const auto& [key, site] : by_site) {
    const auto& [type, own, innermost] = key;
    profile.sites.push_back({type, own.method, own.number, own.place, innermost != own ? innermost.place : "",
                             site.escape, amount_of(site.stacks.total), site.stacks.commonest()});
  }
  const auto bytes = [](const auto& row) { return row.amount.bytes; };
  keep_largest(profile.types, bytes, tuning::kListedSites);
  keep_largest(profile.sites, bytes, tuning::kListedSites);
  return profile;
}

std::vector<WaitSite> list_waits(const StackTree& waits) {
  struct Site {
    Stacks stacks;
    std::map<std::string_view, int64_t> nanos_by_thread;
    std::map<std::pair<std::string, std::string>, int64_t> nanos_by_holder;
  };
  std::map<std::tuple<std::string, std::string, Line>, Site> by_site;
  waits.for_each_stack([&](const Stack& stack, const Measure& measure) {
    const std::string state = label_of(stack, Kind::Wait);
    if (state.empty()) return;
    Site& site = by_site[{state, label_of(stack, Kind::Lock), Line::of(program_frame(stack))}];
    site.stacks.add(stack, measure);
    site.nanos_by_thread[stack.front()->label] += measure.amount;
    const Place* holding = innermost_of_kind(stack, Kind::Holding);
    if (const Place* holder = innermost_of_kind(stack, Kind::Holder))
      site.nanos_by_holder[{std::string(holder->label), holding != nullptr ? frame_text(*holding) : ""}] +=
          measure.amount;
  });

  std::vector<WaitSite> sites;
  for (const auto& [key, site] : by_site) {
    const auto& [state, lock, line] = key;
    const Measure& total = site.stacks.total;
    WaitSite& listed = sites.emplace_back(
        WaitSite{state, lock, line.method, line.number, line.place, to_millis(total.amount), total.samples});
    listed.stacks = site.stacks.commonest();
    for (const auto& [thread, nanos] : site.nanos_by_thread)
      listed.waiters.push_back({std::string(thread), "", to_millis(nanos)});
    for (const auto& [holder, nanos] : site.nanos_by_holder)
      listed.holders.push_back({holder.first, holder.second, to_millis(nanos)});
    keep_largest(listed.waiters, &ThreadAtLock::ms, tuning::kListedThreads);
    keep_largest(listed.holders, &ThreadAtLock::ms, tuning::kStacksPerSite);
  }
  keep_largest(sites, &WaitSite::ms, tuning::kListedSites);
  return sites;
}

}  // namespace tamp::inspect
