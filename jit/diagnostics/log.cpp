#include "jit/diagnostics/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "jit/code/deoptimization.h"
#include "jit/diagnostics/listing.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/log.h"
#include "runtime/inspect/bytecode_text.h"
#include "runtime/object/method_selection.h"

namespace tamp::jit {
namespace {

using Decisions = std::span<const CallDecision>;

bool is_verbose() { return options.jit.verbose || options.jit.log_inlining; }

std::string why_compiled(const CompiledCode& code) {
  const JitRecord& record = *code.method->jit;
  const char* again = record.recompilations > 0 ? ", after a discard" : "";
  if (code.entry_bci != kMethodEntry) {
    return fmt::format("hot loop at bci {} ({}){}", code.entry_bci,
                       inspect::source_position(*code.method, code.entry_bci), again);
  }
  if (record.recompilations > 0) return fmt::format("still hot{}", again);
  if (options.jit.count == 0) return "first call";
  const bool has_loop_entry = code.next != nullptr;
  if (has_loop_entry) return "has a hot loop";
  return fmt::format("called {} times{}", options.jit.count,
                     options.jit.allows(Optimization::Osr) ? "" : ", or has a hot loop");
}

// --- The inlining tree ---

bool same_decision(const CallDecision& a, const CallDecision& b) {
  return a.position->bci == b.position->bci && inlining_depth(*a.position) == inlining_depth(*b.position) &&
         a.callee == b.callee && a.receiver == b.receiver && std::string_view(a.reason) == b.reason;
}

// Peeling and rotating a loop compile its calls twice. A call is listed again only if it fared differently.
std::vector<CallDecision> without_repeats(Decisions siblings) {
  std::vector<std::vector<CallDecision>> trees;
  for (size_t first = 0, end = 1; first < siblings.size(); first = end++) {
    const int depth = inlining_depth(*siblings[first].position);
    while (end < siblings.size() && inlining_depth(*siblings[end].position) > depth) end++;
    std::vector<CallDecision> tree = without_repeats(siblings.subspan(first + 1, end - first - 1));
    tree.insert(tree.begin(), siblings[first]);
    const auto is_same = [&](const std::vector<CallDecision>& other) {
      return std::equal(tree.begin(), tree.end(), other.begin(), other.end(), same_decision);
    };
    if (std::none_of(trees.begin(), trees.end(), is_same)) trees.push_back(std::move(tree));
  }
  std::vector<CallDecision> all;
  for (const std::vector<CallDecision>& tree : trees) all.insert(all.end(), tree.begin(), tree.end());
  return all;
}

std::string reason_with_guard(const CallDecision& call) {
  return call.is_guarded ? fmt::format("{}; guard: {}", call.reason, guard_text(call)) : call.reason;
}

std::string inlining_tree(const CompilationNotes& notes) {
  std::string text;
  for (const CallDecision& call : without_repeats(notes.decisions)) {
    const CodePosition& at = *call.position;
    text += fmt::format("[jit]   {:{}}{} bci {}: {}: {}\n", "", 2 * inlining_depth(at),
                        inspect::source_position(*at.method, at.bci), at.bci, outcome_text(call),
                        reason_with_guard(call));
  }
  return text;
}

// --- Other readers ---

// Linux perf looks for this file, in this format.
void add_to_perf_map(const CompiledCode& code) {
  static std::FILE* const map = std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "we");
  if (map == nullptr) return;
  fmt::print(map, "{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.start), code.size,
             code.method->qualified_name());
  std::fflush(map);
}

std::vector<inspect::CodeSpan> spans_of(const CompilationNotes& notes) {
  std::vector<inspect::CodeSpan> spans;
  for (int section = 0; section < Step::kSections; section++) {
    for (size_t i = 0; i < notes.steps.size(); i++) {
      const Step& step = notes.steps[i];
      if (step.offsets[section] < notes.end_of(i, section))
        spans.push_back({step.offsets[section], step.position});
    }
  }
  return spans;
}

std::vector<inspect::InliningNote> inlining_of(const CompilationNotes& notes) {
  std::vector<inspect::InliningNote> inlining;
  for (const CallDecision& call : without_repeats(notes.decisions)) {
    if (call.callee == nullptr) continue;
    inlining.push_back({call.callee, call.position->bci, inlining_depth(*call.position),
                        call.outcome <= CallOutcome::Intrinsic, reason_with_guard(call)});
  }
  return inlining;
}

void record(const Compilation& compilation, int64_t nanos) {
  const CompiledCode& code = *compilation.code;
  const std::shared_ptr<const CompilationNotes>& notes = compilation.notes;
  inspect::record_compilation({
      .method = code.method,
      .why = why_compiled(code),
      .nanos = nanos,
      .code = code.start,
      .code_bytes = code.size,
      .spans = [notes] { return spans_of(*notes); },
      .inlining = [notes] { return inlining_of(*notes); },
      .listing = [&code, notes] { return make_listing(code, *notes); },
  });
}

}  // namespace

void log_compilation(const Compilation& compilation, int64_t nanos) {
  const CompiledCode& code = *compilation.code;
  const Method& method = *code.method;
  if (options.jit.perf_map) add_to_perf_map(code);
  if (inspect::is_recording()) record(compilation, nanos);

  std::string text;
  if (is_verbose()) {
    text = fmt::format("[jit] compiled {}  why: {}  bytecode: {} B  inlined: {} B  code: {} B  time: {} us\n",
                       method.qualified_name(), why_compiled(code), method.code.size(),
                       compilation.inlined_bytes, code.size, nanos / 1000);
  }
  if (options.jit.log_inlining) text += inlining_tree(*compilation.notes);
  if (matches_any(options.jit.disassemble, method)) {
    text += fmt::format("\n=== {}  why: {}  code: {} B at {}  frame: {} B\n{}\n", method.qualified_name(),
                        why_compiled(code), code.size, static_cast<const void*>(code.start),
                        code.cell_count * sizeof(Slot), listing_text(make_listing(code, *compilation.notes)));
  }
  if (!text.empty()) jit_log.write(text);
}

void log_declined(const Method& method, const char* reason) {
  if (inspect::is_recording()) inspect::record_declined(method, reason);
  // Most methods are outside a limit, and whoever sets one wants to hear of the others.
  if (!is_verbose() || (!options.jit.limit.empty() && !matches_any(options.jit.limit, method))) return;
  jit_log.write(fmt::format("[jit] declined {}  why: {}\n", method.qualified_name(), reason));
}

void log_discard(const CompiledCode& code, const Exit& exit) {
  if (!is_verbose() && !inspect::is_recording()) return;
  const Position& at = *exit.position;
  const std::string why =
      fmt::format("{} in {} at bci {} ({})", describe(exit.reason), inspect::short_name(*at.method), at.bci,
                  inspect::source_position(*at.method, at.bci));
  if (inspect::is_recording()) inspect::record_discard(code.start, why);
  if (is_verbose())
    jit_log.write(fmt::format("[jit] discarded {}  why: {}\n", code.method->qualified_name(), why));
}

}  // namespace tamp::jit
