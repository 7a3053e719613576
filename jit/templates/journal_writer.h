// Keeps the Journal of a compilation, if somebody will read it. Otherwise it does nothing.
#pragma once

#include <memory>

#include "jit/templates/scope.h"
#include "jit/x64/journal.h"

namespace tamp::jit::templates {

class JournalWriter {
 public:
  JournalWriter(const Method& method, Assembler& assembler, const VirtualFrame& frame);

  // Each is about the scope's present bytecode.
  void step(const Scope& scope, StepType type) {
    if (is_wanted_) add(scope, type, scope.bytecode.bci);
  }
  // The branch that follows becomes a part of it.
  void fused_branch(const Scope& scope) {
    if (is_wanted_) add(scope, StepType::Bytecode, scope.bytecode.next_bci);
  }
  void guard(const Scope& scope, const Class* receiver);
  void decision(const Scope& scope, const Method* callee, CallOutcome outcome, const char* reason);
  // The latest decision, with no step since, has come to nothing.
  void take_back_decision();

  // Once the code is laid out. Null if nobody will read it.
  std::unique_ptr<const Journal> finish();

 private:
  void add(const Scope& scope, StepType type, int bci);
  void append(StepType type, int bci, Mark mark);
  void add_locals(const Scope& scope);

  Assembler& as_;
  const VirtualFrame& frame_;
  const bool wants_locals_;
  const bool is_wanted_;
  Journal draft_;
  uint32_t last_offsets_[kCodeSections] = {};
};

}  // namespace tamp::jit::templates
