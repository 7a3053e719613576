#include "jit/x64/journal.h"

#include <algorithm>

#include "runtime/inspect/compilation_report.h"
#include "runtime/object/method_selection.h"
#include "runtime/vm/resolution.h"

namespace tamp::jit {

std::unique_ptr<Journal> Journal::open_if_wanted(const Method& method, const Assembler& assembler,
                                                 const VirtualFrame& frame) {
  const auto open = [&](Detail detail) { return std::make_unique<Journal>(assembler, frame, detail); };
  if (matches_any(options.jit.disassemble, method)) return open(Detail::Locals);
  if (options.jit.log_inlining || inspect::records_details) return open(Detail::Bytecodes);
  return inspect::is_recording() ? open(Detail::Methods) : nullptr;
}

// Until `finish`, an offset is an Assembler::Mark.
Step& Journal::add_step(Step::Type type, const CodePosition& position) {
  static_assert(Step::kSections == Assembler::kDataSection);
  Step step = {.type = type, .section = static_cast<uint8_t>(as_.current_section()), .position = &position};
  for (int section = 0; section < Step::kSections; section++) step.offsets[section] = as_.end_of(section);
  return notes_.steps.emplace_back(step);
}

void Journal::note_step(Step::Type type, const Position& position) {
  if (detail_ == Detail::Methods) {
    add_step(type, position);
    return;
  }
  const bool is_bytecode = type == Step::Type::Bytecode;
  // A branch notes itself, since it may have been fused with the bytecode before it.
  if (is_bytecode && notes_.steps.back().type == type && notes_.steps.back().position == &position) return;
  const bool is_call = is_bytecode && decode(position.method->code, position.bci).is_call();
  const bool may_be_fused =
      is_bytecode && awaits_decision_ && decode(position.method->code, position.bci).flow() == Flow::Branch;
  if (!may_be_fused) settle_call();

  if (is_call || type == Step::Type::Return) call_step_ = notes_.steps.size();
  awaits_decision_ |= is_call;
  Step& step = add_step(type, position);
  if (is_bytecode && detail_ == Detail::Locals) note_locals(step, position);
}

void Journal::note_locals(Step& step, const Position& position) {
  step.first_local = notes_.locals.size();
  for (int local = 0; local < position.method->max_locals; local++) {
    const Value* value = frame_.at(kHiddenSlots + position.first_slot + local);
    if (value == nullptr) continue;
    const Class* unallocated = value->is_unallocated() ? value->facts->type : nullptr;
    notes_.locals.push_back({local, value->kind, value->place, {value->bits}, unallocated});
  }
  step.local_count = notes_.locals.size() - step.first_local;
}

// Nearly every constant passes the top of the stack.
void Journal::note_objects() {
  if (detail_ == Detail::Methods) return;
  const int first = detail_ == Detail::Locals ? kHiddenSlots : std::max<int>(kHiddenSlots, frame_.size() - 1);
  for (int slot = first; slot < frame_.size(); slot++) {
    const Value* value = frame_.at(slot);
    if (value != nullptr && value->is_constant && value->kind == Kind::Reference && !value->is_null())
      notes_.objects.insert(&value->object());
  }
}

void Journal::note_guard(const Class* receiver) {
  if (detail_ == Detail::Methods) return;
  is_guarded_ = true;
  guarded_receiver_ = receiver;
  add_step(Step::Type::Guard, *notes_.steps[call_step_].position).decision = notes_.decisions.size();
  call_step_ = notes_.steps.size() - 1;
}

void Journal::note_call(const Method& callee, CallOutcome outcome, const char* reason) {
  if (detail_ == Detail::Methods) return;
  note_objects();  // an appendix is pushed and passed within one bytecode
  add_decision(&callee, outcome, reason);
}

void Journal::add_decision(const Method* callee, CallOutcome outcome, const char* reason) {
  Step step = notes_.steps[call_step_];
  const auto index = static_cast<uint32_t>(notes_.decisions.size());
  notes_.decisions.push_back({step.position, callee, outcome, reason, std::exchange(is_guarded_, false),
                              std::exchange(guarded_receiver_, nullptr)});
  awaits_decision_ = false;
  const bool comes_late = outcome == CallOutcome::Intrinsic || outcome == CallOutcome::Unreached;
  if (!comes_late || step.type == Step::Type::Guard) {
    add_step(Step::Type::Decision, *step.position).decision = index;
    return;
  }
  step.type = Step::Type::Decision;
  step.decision = index;
  notes_.steps.insert(notes_.steps.begin() + static_cast<int>(call_step_) + 1, step);
}

// The templates decide nothing about a call whose target they cannot know.
void Journal::settle_call() {
  if (!awaits_decision_) return;
  const CodePosition& call = *notes_.steps[call_step_].position;
  const std::optional<CallTarget> target = resolved_call(*call.method, decode(call.method->code, call.bci));
  if (!target) return add_decision(nullptr, CallOutcome::Unreached, "it has not run yet");
  add_decision(target->method, CallOutcome::Unreached, "no receiver has come here yet");
}

std::shared_ptr<const CompilationNotes> Journal::finish() {
  for (int section = 0; section < Step::kSections; section++) {
    for (Step& step : notes_.steps) step.offsets[section] = as_.offset_of(step.offsets[section]);
    notes_.section_ends[section] = as_.offset_of(as_.end_of(section));
  }
  return std::make_shared<const CompilationNotes>(std::move(notes_));
}

}  // namespace tamp::jit
