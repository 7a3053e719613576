#include "jit/diagnostics/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/diagnostics/call_remarks.h"
#include "jit/diagnostics/journal_reader.h"
#include "jit/diagnostics/listing.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/options.h"
#include "runtime/inspect/bytecode_text.h"

namespace tamp::jit {
namespace {

using Decisions = std::span<const CallDecision>;

bool same_decision(const CallDecision& a, const CallDecision& b) {
  return a.position->bci == b.position->bci && inlining_depth(*a.position) == inlining_depth(*b.position) &&
         a.callee == b.callee && a.receiver == b.receiver && std::string_view(a.reason) == b.reason;
}

// Copying a part of a loop compiles its calls twice. A call is listed again only if it fared differently.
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

bool is_about(const inspect::Remark& remark, const CodePosition& at) {
  return at.method == remark.position->method && at.bci >= remark.first_bci && at.bci <= remark.last_bci &&
         is_same_place(at.caller, remark.position->caller);
}

// The remarks about calls come first, since each says more about its place than the loop around it does.
std::vector<inspect::Remark> remarks_about_time(const CompilationNotes& notes, Tier tier) {
  std::vector<inspect::Remark> remarks;
  for (const CallDecision& call : notes.decisions)
    if (std::optional<inspect::Remark> remark = remark_on(call, tier)) remarks.push_back(std::move(*remark));
  std::ranges::copy_if(notes.remarks, std::back_inserter(remarks), [](const inspect::Remark& remark) {
    return remark.kind == inspect::Remark::Kind::ScalarLoop;
  });
  return remarks;
}

const Method* stand_in_at(const CodePosition& position, Decisions decisions) {
  const auto call = std::ranges::find_if(decisions, [&](const CallDecision& each) {
    const bool has_stand_in = each.outcome == CallOutcome::Intrinsic ||
                              (each.outcome == CallOutcome::Called && each.callee->shortcut != nullptr);
    return has_stand_in && is_same_place(each.position, &position);
  });
  return call != decisions.end() ? call->callee : nullptr;
}

}  // namespace

Report::Report(Compilation compilation)
    : CompilationReport(*compilation.code->method, {compilation.code->start, compilation.code->size},
                        compilation.code->tier == Tier::Optimizer),
      compiled_(*compilation.code),
      follows_discard_(JitRecord::of(*compiled_.method).recompilations > 0),
      follows_loop_entry_(compiled_.next != nullptr),
      follows_refusal_(JitRecord::of(*compiled_.method).not_optimized_because != nullptr),
      journal_(std::move(compilation.journal)),
      notes_(std::move(compilation.notes)) {}

const CompilationNotes& Report::notes(CompilationNotes& storage) const {
  return notes_ ? *notes_ : storage = read_journal(*journal_, *compiled_.method);
}

std::string Report::why() const {
  if (const int bci = compiled_.entry_bci; bci != kMethodEntry) {
    return fmt::format("hot loop at bci {} ({}){}", bci, inspect::source_position(method, bci),
                       follows_discard_ ? ", after a discard" : "");
  }
  if (is_optimized)
    return follows_discard_ ? "hot in template code, after a discard" : "hot in template code";
  if (follows_refusal_) return "hot, and the optimiser has declined it";
  if (follows_discard_) return "still hot, after a discard";
  if (options.jit.count == 0) return "first call";
  if (follows_loop_entry_) return "has a hot loop";
  return fmt::format("called {} times{}", options.jit.count,
                     options.jit.allows(Optimization::Osr) ? "" : ", or has a hot loop");
}

void Report::locate(std::span<const uint8_t* const> addresses, const Visit& visit) const {
  CompilationNotes storage;
  const CompilationNotes& read = notes(storage);
  const std::vector<inspect::Remark> remarks = remarks_about_time(read, compiled_.tier);
  for (const uint8_t* address : addresses) {
    const Site* call = compiled_.site_at(address + 1);
    const CodePosition& innermost =
        call != nullptr ? *call->position : read.position_at(address - code.data());
    std::vector<inspect::LocatedFrame> frames;
    for (const CodePosition* at = &innermost; at != nullptr; at = at->caller) {
      const auto remark =
          std::ranges::find_if(remarks, [&](const inspect::Remark& each) { return is_about(each, *at); });
      frames.insert(frames.begin(), {at, remark != remarks.end() ? &*remark : nullptr});
    }
    visit(address, frames, stand_in_at(innermost, read.decisions));
  }
}

const inspect::Remark* Report::escape_at(const CodePosition& position) const {
  if (!is_optimized) return nullptr;
  const auto remark = std::ranges::find_if(notes_->remarks, [&](const inspect::Remark& each) {
    return each.kind == inspect::Remark::Kind::Escape && is_about(each, position);
  });
  return remark != notes_->remarks.end() ? &*remark : nullptr;
}

inspect::Listing Report::listing() const {
  CompilationNotes storage;
  const CompilationNotes& read = notes(storage);
  inspect::Listing listing = {.lines = make_listing(compiled_, read)};
  for (const CallDecision& call : without_repeats(read.decisions)) {
    if (call.callee == nullptr) continue;
    listing.inlining.push_back({call.callee, call.position->bci, inlining_depth(*call.position),
                                call.outcome <= CallOutcome::Intrinsic, reason_with_guard(call)});
  }
  listing.positions = std::move(storage.positions);
  return listing;
}

std::string Report::inlining_tree() const {
  CompilationNotes storage;
  const CompilationNotes& read = notes(storage);
  std::string text;
  for (const CallDecision& call : without_repeats(read.decisions)) {
    const CodePosition& at = *call.position;
    text += fmt::format("[jit]   {:{}}{} bci {}: {}: {}\n", "", 2 * inlining_depth(at),
                        inspect::source_position(*at.method, at.bci), at.bci, outcome_text(call),
                        reason_with_guard(call));
  }
  return text;
}

}  // namespace tamp::jit
