// Writes down which bytecode each piece of optimised code comes from, for listings and the profiler.
#pragma once

#include <memory>

#include "jit/optimizer/backend/context.h"
#include "jit/x64/notes.h"

namespace tamp::jit::optimizer {

class StepRecorder {
 public:
  // It does nothing unless somebody will read the notes.
  StepRecorder(Context& context, std::span<const CallDecision> decisions,
               std::span<const inspect::Remark> remarks);

  // Each comes before its code.
  void note_block() { last_position_ = nullptr; }
  void note_node(const Node& node);
  void note_throw();

  // Once the code is laid out.
  std::unique_ptr<const CompilationNotes> finish();

 private:
  void add(StepType type, const CodePosition* position, uint32_t decision = 0);

  Context& context_;
  const std::span<const CallDecision> decisions_;
  std::unique_ptr<CompilationNotes> notes_;
  const Position* last_position_ = nullptr;
};

}  // namespace tamp::jit::optimizer
