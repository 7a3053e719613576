#include "jit/templates/journal_writer.h"

#include <algorithm>
#include <bit>

#include "jit/x64/compilation.h"
#include "runtime/meta/method_selection.h"

namespace tamp::jit::templates {

JournalWriter::JournalWriter(const Method& method, Assembler& assembler, const VirtualFrame& frame)
    : as_(assembler),
      frame_(frame),
      wants_locals_(matches_any(options.jit.disassemble, method)),
      is_wanted_(wants_notes(method)) {
  constexpr size_t kUsualEntries = 1024;
  if (is_wanted_) draft_.entries.reserve(kUsualEntries);
}

void JournalWriter::add(const Scope& scope, StepType type, int bci) {
  for (uint32_t left = as_.take_sections_left(); left != 0; left &= left - 1)
    append(StepType::Progress, 0, as_.end_of(std::countr_zero(left)));
  if (wants_locals_ && type == StepType::Bytecode) add_locals(scope);
  append(type, bci, as_.mark());
}

[[gnu::always_inline]] inline void JournalWriter::append(StepType type, int bci, Mark mark) {
  using Entry = Journal::Entry;
  const int section = section_of(mark);
  const uint32_t offset = offset_in_section(mark);
  const uint32_t bytes = std::min(offset - std::exchange(last_offsets_[section], offset), Entry::kTooFar);
  if (bytes == Entry::kTooFar) [[unlikely]]
    draft_.far_offsets.emplace_back(offset_in_section(mark));
  draft_.entries.push_back({type, bci, section, bytes});
}

void JournalWriter::add_locals(const Scope& scope) {
  const auto entry = static_cast<uint32_t>(draft_.entries.size());
  for (int local = 0; local < scope.method.max_locals; local++) {
    const Value* value = frame_.at(scope.first_local + local);
    if (value == nullptr) continue;
    draft_.locals.push_back({entry, local, value->kind, value->place, {value->bits}});
  }
}

void JournalWriter::guard(const Scope& scope, const Class* receiver) {
  if (!is_wanted_) return;
  add(scope, StepType::Guard, scope.bytecode.bci);
  draft_.receivers.push_back(receiver);
}

void JournalWriter::decision(const Scope& scope, const Method* callee, CallOutcome outcome,
                             const char* reason) {
  if (!is_wanted_) return;
  add(scope, StepType::Decision, scope.bytecode.bci);
  draft_.calls.emplace_back() = {reason, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(callee)), outcome};
}

void JournalWriter::take_back_decision() {
  if (!is_wanted_) return;
  Journal::Entry& last = draft_.entries.back();
  last = {StepType::Progress, 0, last.section(), last.code_bytes()};
  draft_.calls.pop_back();
}

std::unique_ptr<const Journal> JournalWriter::finish() {
  if (!is_wanted_) return nullptr;
  for (int section = 0; section < kCodeSections; section++)
    draft_.section_starts[section] = as_.offset_of(mark_at(section, 0));
  draft_.data_start = as_.offset_of(as_.end_of(kCodeSections - 1));
  return std::make_unique<const Journal>(draft_);
}

}  // namespace tamp::jit::templates
