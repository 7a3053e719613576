// Takes notes while a method is compiled. A compilation has a journal only if somebody will read them.
#pragma once

#include <memory>

#include "jit/diagnostics/notes.h"
#include "jit/x64/virtual_frame.h"

namespace tamp::jit {

class Journal {
 public:
  static std::unique_ptr<Journal> open_if_wanted(const Method& method, const Assembler& assembler,
                                                 const VirtualFrame& frame);
  // Each level notes more than the one before it, and distorts a profile more.
  enum class Detail : uint8_t { Methods, Bytecodes, Locals };
  Journal(const Assembler& assembler, const VirtualFrame& frame, Detail detail)
      : as_(assembler), frame_(frame), detail_(detail) {}

  // Whether a step in the method inlined at `caller` is worth a note.
  bool wants_step(const CodePosition* caller) const {
    return detail_ != Detail::Methods || notes_.steps.empty() ||
           notes_.steps.back().position->caller != caller;
  }

  // Each comes before the code that it describes, except the decision for an intrinsic.
  void note_step(Step::Type type, const Position& position);
  void note_guard(const Class* receiver);  // see CallDecision
  void note_call(const Method& callee, CallOutcome outcome, const char* reason);
  // After a bytecode, which may have pushed a constant object.
  void note_objects();

  // Once the code is laid out.
  std::shared_ptr<const CompilationNotes> finish();

 private:
  Step& add_step(Step::Type type, const CodePosition& position);
  void note_locals(Step& step, const Position& position);
  void add_decision(const Method* callee, CallOutcome outcome, const char* reason);
  void settle_call();

  const Assembler& as_;
  const VirtualFrame& frame_;
  const Detail detail_;
  CompilationNotes notes_;

  size_t call_step_ = 0;  // the latest at the call that is being compiled
  bool awaits_decision_ = false;
  bool is_guarded_ = false;
  const Class* guarded_receiver_ = nullptr;
};

}  // namespace tamp::jit
