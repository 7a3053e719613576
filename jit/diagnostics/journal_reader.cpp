#include "jit/diagnostics/journal_reader.h"

#include <algorithm>

namespace tamp::jit {
namespace {

class JournalReader {
 public:
  JournalReader(const Journal& journal, Method& method)
      : journal_(journal), position_(&notes_.positions.emplace_back(CodePosition{&method})) {
    std::copy_n(journal.section_starts, kCodeSections, offsets_);
    std::copy_n(journal.section_starts + 1, kCodeSections - 1, notes_.section_ends);
    notes_.section_ends[kCodeSections - 1] = journal.data_start;
  }

  CompilationNotes read() {
    notes_.steps.reserve(journal_.entries.size());
    for (uint32_t index = 0; index < journal_.entries.size(); index++) {
      const Journal::Entry entry = journal_.entries[index];
      advance(entry);
      const StepType type = entry.type();
      if (type != StepType::Progress)
        read_step(type, entry.bci(), entry.section()).locals = take_locals(index);
    }
    return std::move(notes_);
  }

 private:
  void advance(Journal::Entry entry) {
    uint32_t& offset = offsets_[entry.section()];
    offset = entry.code_bytes() == Journal::Entry::kTooFar
                 ? journal_.section_starts[entry.section()] + *far_offset_++
                 : offset + entry.code_bytes();
  }

  Step& read_step(StepType type, int bci, uint8_t section) {
    if (type == StepType::Return) position_ = position_->caller;
    if (bci != position_->bci) move_to({position_->method, bci, position_->caller});
    Step& step = notes_.steps.emplace_back(Step{.type = type,
                                                .section = section,
                                                .position = position_,
                                                .decision = static_cast<uint32_t>(notes_.decisions.size())});
    std::copy_n(offsets_, kCodeSections, step.offsets);
    if (type == StepType::Guard) guard_ = &journal_.receivers[guards_read_++];
    if (type == StepType::Decision) read_decision();
    return step;
  }

  void read_decision() {
    const auto [reason, address, outcome] = journal_.calls[notes_.decisions.size()];
    auto* callee = reinterpret_cast<Method*>(uintptr_t{address});
    notes_.decisions.push_back(
        {position_, callee, outcome, reason, guard_ != nullptr, guard_ != nullptr ? *guard_ : nullptr});
    guard_ = nullptr;
    if (outcome == CallOutcome::Inlined) move_to({callee, 0, position_});
  }

  std::span<const LocalPlace> take_locals(uint32_t entry) {
    const size_t first = locals_read_;
    while (locals_read_ < journal_.locals.size() && journal_.locals[locals_read_].entry == entry)
      locals_read_++;
    return std::span(journal_.locals).subspan(first, locals_read_ - first);
  }

  void move_to(const CodePosition& position) { position_ = &notes_.positions.emplace_back(position); }

  const Journal& journal_;
  CompilationNotes notes_;
  const CodePosition* position_;
  uint32_t offsets_[kCodeSections];
  const uint32_t* far_offset_ = journal_.far_offsets.data();
  const Class* const* guard_ = nullptr;  // that awaits its decision
  size_t guards_read_ = 0;
  size_t locals_read_ = 0;
};

}  // namespace

CompilationNotes read_journal(const Journal& journal, Method& method) {
  return JournalReader(journal, method).read();
}

}  // namespace tamp::jit
