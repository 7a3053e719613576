// Finds the few things that cost most, and that the user can change. Each joins a cause that the VM knows to
// time that has been measured at that place. docs/profiling.md says which time counts for which kind.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/options.h"
#include "runtime/inspect/reports/reports.h"
#include "runtime/inspect/reports/words.h"

namespace tamp::inspect {
namespace {

using Kind = Place::Kind;
using Findings = std::vector<Finding>;

Finding finding_at(const char* kind, const MethodRecord& method, int line) {
  return {.kind = kind, .method = method.name, .line = line, .place = method.source_position(line)};
}

// --- Loops and calls ---

const char* name_of(Remark::Kind kind) {
  switch (kind) {
    case Remark::Kind::ScalarLoop: return "loop";
    case Remark::Kind::MegamorphicCall: return "megamorphic-call";
    case Remark::Kind::UninlinedCall: return "uninlined-call";
    case Remark::Kind::Escape: return "allocation";
  }
  UNREACHABLE();
}

// A loop is to blame for all that is inlined into it. A call is to blame for its own instructions, and for a
// callee that has no loop, since that is over so soon. Null if there is no such place.
const Place* place_to_blame(const Stack& stack) {
  bool is_in_callee = false, has_loop = false;
  for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
    const Place& place = **frame;
    if (place.kind != Kind::Compiled && place.kind != Kind::Inlined) return nullptr;
    if (place.explanation != nullptr && place.is_in_program()) {
      const bool is_loop = place.explanation->kind == Remark::Kind::ScalarLoop;
      if (!is_in_callee || !is_loop) return &place;
    }
    if (is_in_callee) return nullptr;
    has_loop |= place.method->has_loop.value_or(false);
    is_in_callee = place.kind == Kind::Compiled;
    if (is_in_callee && has_loop) return nullptr;
  }
  return nullptr;
}

void add_loops_and_calls(Findings& findings, const StackTree& cpu) {
  std::map<std::pair<const MethodRecord*, const Explanation*>, Measure> costs;
  cpu.for_each_stack([&](const Stack& stack, const Measure& measure) {
    if (const Place* place = place_to_blame(stack)) costs[{place->method, place->explanation}] += measure;
  });
  for (const auto& [key, cost] : costs) {
    const auto& [method, explanation] = key;
    Finding& finding =
        findings.emplace_back(finding_at(name_of(explanation->kind), *method, explanation->line));
    finding.ms = to_millis(cost.amount);
    finding.samples = cost.samples;
    finding.text = explanation->text;
    finding.advice = explanation->advice;
  }
}

// --- Allocations ---

// The bytecode that allocates, and the program's line that leads there.
struct AllocationKey {
  const MethodRecord *method, *program_method;
  int bci, program_line;

  auto operator<=>(const AllocationKey&) const = default;  // NOLINT(modernize-use-nullptr): Clang 14 errs
};

// An allocation inside a shortcut belongs to the call, which is the innermost frame that has a bytecode.
const Place* allocating_frame(const Stack& stack) {
  const auto frame = std::find_if(stack.rbegin(), stack.rend(), [](const Place* place) {
    return place->is_frame() && (place->kind != Kind::Inlined || place->bci != Place::kUnknownBci);
  });
  return frame != stack.rend() ? *frame : nullptr;
}

std::optional<AllocationKey> allocation_key(const Stack& stack) {
  const Place *frame = allocating_frame(stack), *own = program_frame(stack);
  if (frame == nullptr || !own->is_in_program()) return std::nullopt;
  return AllocationKey{frame->method, own->method, frame->bci, own->line};
}

void add_allocations(Findings& findings, const Recording& recording, double collecting_ms) {
  struct Site {
    Measure allocated, cpu;
    std::string_view type;
    const Explanation* escape = nullptr;
  };
  std::map<AllocationKey, Site> sites;
  Measure total;
  recording.allocations.for_each_stack([&](const Stack& stack, const Measure& measure) {
    total += measure;
    const std::optional<AllocationKey> key = allocation_key(stack);
    if (!key) return;
    Site& site = sites[*key];
    site.allocated += measure;
    if (const Explanation* escape = allocating_frame(stack)->explanation)
      site = {site.allocated, {}, stack.back()->label, escape};
  });
  recording.cpu.for_each_stack([&](const Stack& stack, const Measure& measure) {
    const std::optional<AllocationKey> key = stack.back()->is_frame() ? allocation_key(stack) : std::nullopt;
    if (const auto site = key ? sites.find(*key) : sites.end(); site != sites.end())
      site->second.cpu += measure;
  });

  // A collection takes as long as it has survivors.
  const auto weight = total.surviving_bytes != 0 ? &Measure::surviving_bytes : &Measure::amount;
  for (const auto& [key, site] : sites) {
    if (site.escape == nullptr) continue;
    Finding& finding = findings.emplace_back(finding_at("allocation", *key.program_method, key.program_line));
    finding.ms = to_millis(site.cpu.amount) + collecting_ms * static_cast<double>(site.allocated.*weight) /
                                                  static_cast<double>(total.*weight);
    finding.samples = site.allocated.samples;
    finding.text = fmt::format("This line allocates {} of {}, since each one {}.",
                               size_text(site.allocated.amount), site.type, site.escape->text);
    if (site.allocated.surviving_bytes > site.allocated.collected_bytes / 2)
      finding.text += " Most of them outlive a collection, which has to copy them.";
    finding.advice = site.escape->advice;
  }
}

// --- Methods that do not reach the optimiser ---

// The time in a method's own frames, with all that is inlined there, and with the library's methods above.
struct FrameTime {
  Measure all, unoptimized, interpreted;
};

std::map<const MethodRecord*, FrameTime> times_in_frames(const StackTree& cpu) {
  std::map<const MethodRecord*, FrameTime> times;
  cpu.for_each_stack([&](const Stack& stack, const Measure& measure) {
    const Place& innermost = *stack.back();
    const auto frame = std::find_if(stack.rbegin(), stack.rend(), [](const Place* place) {
      return place->is_in_program() && place->kind != Kind::Inlined;
    });
    if (frame == stack.rend() || !innermost.is_frame() || innermost.kind == Kind::Native) return;
    FrameTime& time = times[(*frame)->method];
    time.all += measure;
    if (!innermost.is_optimized && !(*frame)->is_optimized) time.unoptimized += measure;
    if (*frame == &innermost && innermost.kind == Kind::Interpreted) time.interpreted += measure;
  });
  return times;
}

Finding explain_slow_tier(const MethodRecord& method, const FrameTime& time) {
  const auto [not_compiled, not_optimized] =
      method.method != nullptr ? jit_queries.refusals(*method.method) : Refusals();
  const auto found = [&](const char* kind, const Measure& cost, std::string text, const char* advice) {
    Finding finding = finding_at(kind, method, method.first_line);
    finding.ms = to_millis(cost.amount);
    finding.samples = cost.samples;
    finding.text = std::move(text);
    finding.advice = advice;
    return finding;
  };
  constexpr const char* kSplit =
      "Split it into smaller methods, or remove the option that keeps the JIT from it.";
  if (not_compiled != nullptr)
    return found("interpreted", time.unoptimized,
                 fmt::format("This method stays interpreted: {}.", not_compiled), kSplit);
  if (method.discards >= tuning::kManyDiscards) {
    Measure cost = method.discards >= tuning::kDiscardsThatEndGuessing ? time.all : time.unoptimized;
    return found(
        "discarded", cost += {method.recompiling_nanos},
        fmt::format("This method's code was discarded {} times. The last cause: {}.", method.discards,
                    method.last_discard),
        "Keep what it depends on steady, or move the part that keeps changing out of the hot method.");
  }
  if (not_optimized != nullptr)
    return found("unoptimised", time.unoptimized,
                 fmt::format("This method stays in template code: {}.", not_optimized), kSplit);
  return found(
      "interpreted", time.interpreted, "This method stays interpreted for long before it is compiled.",
      "Move its hot loop into a method that is called often, or remove the option that delays the JIT.");
}

void add_slow_tiers(Findings& findings, const StackTree& cpu) {
  for (const auto& [method, time] : times_in_frames(cpu))
    findings.push_back(explain_slow_tier(*method, time));
}

// --- Locks ---

// Returns all the time for which threads were blocked.
double add_contended_locks(Findings& findings, const StackTree& waits) {
  double blocked_ms = 0;
  for (const WaitSite& site : list_waits(waits)) {
    if (site.state != kBlocked) continue;
    blocked_ms += site.ms;
    std::string text = fmt::format("Threads wait here for the lock of a {}.", site.lock);
    if (!site.holders.empty())
      text += fmt::format(" Most often it is {}.", holder_text(site.holders.front()));
    findings.push_back(
        {.kind = "lock",
         .ms = site.ms,
         .samples = site.samples,
         .method = site.method,
         .line = site.line,
         .place = site.place,
         .text = text,
         .advice =
             "Do less while holding it, give each thread data of its own, or use a concurrent collection."});
  }
  return blocked_ms;
}

}  // namespace

std::vector<Finding> list_findings(const RunProfile& profile, const Recording& recording) {
  Findings findings;
  add_loops_and_calls(findings, recording.cpu);
  add_allocations(findings, recording, profile.split_ms.collecting);
  if (options.jit.enabled) add_slow_tiers(findings, recording.cpu);
  const double total_ms = profile.split_ms.total() + add_contended_locks(findings, recording.waits);
  for (Finding& finding : findings) finding.share = finding.ms / total_ms;
  std::erase_if(findings, [](const Finding& finding) {
    return finding.samples < tuning::kSamplesForFinding || finding.ms < tuning::kMillisForFinding ||
           finding.share < tuning::kShareForFinding;
  });
  std::ranges::stable_sort(findings, std::greater(), &Finding::ms);
  findings.resize(std::min(findings.size(), tuning::kMostFindings));
  return findings;
}

}  // namespace tamp::inspect
