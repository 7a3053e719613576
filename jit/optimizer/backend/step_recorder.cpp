#include "jit/optimizer/backend/step_recorder.h"

#include <algorithm>

#include "jit/x64/compilation.h"

namespace tamp::jit::optimizer {

StepRecorder::StepRecorder(Context& context, std::span<const CallDecision> decisions,
                           std::span<const inspect::Remark> remarks)
    : context_(context), decisions_(decisions) {
  if (!wants_notes(*context.code.method)) return;
  notes_ = std::make_unique<CompilationNotes>();
  notes_->positions.push_back({context.code.method, std::max(context.code.entry_bci, 0)});
  for (CallDecision decision : decisions) {
    decision.position = context.lasting(static_cast<const Position*>(decision.position));
    notes_->decisions.push_back(decision);
  }
  for (const inspect::Remark& remark : remarks)
    notes_->remarks.emplace_back(remark).position =
        context.lasting(static_cast<const Position*>(remark.position));
}

// Until the code is laid out, the offsets are marks.
void StepRecorder::add(StepType type, const CodePosition* position, uint32_t decision) {
  const Assembler& as = context_.as;
  Step& step = notes_->steps.emplace_back(Step{.type = type,
                                               .section = static_cast<uint8_t>(section_of(as.mark())),
                                               .position = position,
                                               .decision = decision});
  for (int section = 0; section < kCodeSections; section++) step.offsets[section] = as.end_of(section);
}

void StepRecorder::note_node(const Node& node) {
  if (!notes_ || node.position == nullptr || node.is(Opcode::Parameter)) return;
  const Position* position = context_.lasting(node.position);
  if (last_position_ == nullptr) add(StepType::Block, position);
  if (std::exchange(last_position_, position) != position) add(StepType::Bytecode, position);
  if (!node.is(Opcode::Call)) return;
  const auto decision = std::ranges::find_if(decisions_, [&](const CallDecision& call) {
    return call.position == node.position && call.callee == node.callee().target.method &&
           call.outcome == CallOutcome::Called;
  });
  if (decision != decisions_.end()) add(StepType::Decision, position, decision - decisions_.begin());
}

void StepRecorder::note_throw() {
  if (notes_) add(StepType::Throw, &notes_->positions.front());
}

std::unique_ptr<const CompilationNotes> StepRecorder::finish() {
  if (!notes_) return nullptr;
  const Assembler& as = context_.as;
  for (Step& step : notes_->steps) {
    for (uint32_t& offset : step.offsets) offset = as.offset_of(offset);
  }
  for (int section = 0; section < kCodeSections; section++)
    notes_->section_ends[section] = as.offset_of(as.end_of(section));
  return std::move(notes_);
}

}  // namespace tamp::jit::optimizer
