// All that a template may use. It says what to compute, and leaves it to the VirtualFrame where values are,
// to Paths how control gets from block to block, and to the emitters what the longer sequences look like.
//
// A template that breaks one of these rules fails a CHECK:
// - It consumes no operand before its last guard, since a failed guard hands the whole bytecode to the
// interpreter.
// - It claims fixed registers before it loads an operand.
// - It asks for no register in a SlowPath, under a Bypass, or between a null check and the access that stands
// in for it.
#pragma once

#include "jit/plan/inlining.h"
#include "jit/templates/journal_writer.h"
#include "jit/templates/paths.h"
#include "jit/x64/emitter.h"
#include "jit/x64/side_tables.h"
#include "runtime/base/options.h"
#include "runtime/meta/class.h"
#include "runtime/vm/debugger.h"

namespace tamp::jit::templates {

// What templates may ask of the walk.
class Walk {
 public:
  virtual const Scope& scope() const = 0;
  virtual InlineDecision consider_inlining(Method& callee, float frequency) const = 0;
  // The arguments stay where they are, and become the callee's first locals. Its returns lead to `after`.
  virtual void compile_inlined(Method& callee, Join& after) = 0;

 protected:
  ~Walk() = default;
};

class Context final : public Emitter {
 public:
  Context(Assembler& assembler, SideTables& tables, CompiledCode& code, Dependencies& dependencies,
          Walk& walk);

  const Scope& scope() const { return walk.scope(); }
  const Bytecode& bytecode() const { return scope().bytecode; }
  Method& method() const { return scope().method; }  // that the bytecode is in
  const Position* position() { return position_at(scope(), bytecode().bci); }

  // --- Exceptions, and calls to the runtime ---

  // Where an exception goes that is thrown in the present state: at the present bytecode, or at the call in
  // `from`.
  Label exception_target() { return exception_target(&scope()); }
  Label exception_target(const Scope* from);

  template <auto Function, typename... Arguments>
  void try_runtime(const Arguments&... arguments) {
    call_runtime<Function>(arguments...);
    as.jc(exception_target());
  }
  // Gives the start of a cold path that calls a function that always throws.
  template <auto Function, typename... Arguments>
  Label cold_throw(const Arguments&... arguments);

  // Replaces operands with what the runtime has just returned.
  Value* take_runtime_result(int operands, Kind kind, const Facts* facts = &kNoFacts);
  // A Class or a Method is no root, and its address fits an int.
  Value* take_metadata_result(int operands) { return take_runtime_result(operands, Kind::Int); }

  // --- Deoptimisation: the interpreter takes over before the present bytecode ---

  // It ends the present path.
  void deoptimize(ExitReason reason) { deoptimize_at(bytecode().bci, reason); }
  void deoptimize_at(int bci, ExitReason reason);
  // Gives the start of a cold path that deoptimises. `culprit` is the object whose class is being guarded.
  Label guard_failure(ExitReason reason, const Value* culprit = nullptr);

  // --- Checks ---

  void null_check(Value* object);
  // The first instruction that `access` emits must touch the object at `offset`, and change nothing if it
  // faults.
  template <typename Access>
  void null_check_by(Value* object, Reg reg, size_t offset, Access access) {
    const VirtualFrame::Frozen frozen(frame);
    if (!object->facts->non_null) expect_null_at_next_access(object, reg, offset);
    access();
  }
  void ensure_initialized(Class& type);

  void record_runtime_call() override;
  void record_java_call() override;
  void describe_site(ExitReason reason) override { emit_exit(bytecode().bci, reason, nullptr); }

  CompiledCode& code;
  Dependencies& dependencies;
  Walk& walk;
  VirtualFrame frame{as, dependencies};
  Paths paths{as, frame};
  JournalWriter journal{*code.method, as, frame};
  const Label throw_to_caller = as.new_label();

 private:
  const Position* position_at(const Scope& scope, int bci);
  void emit_exit(int bci, ExitReason reason, const Value* culprit);
  void fail_guard_once();
  void expect_null_at_next_access(Value* object, Reg reg, size_t offset);

  SideTables& tables_;
};

// A cold path that starts from the present state, and leaves it as it is for the hot path.
class SlowPath {
 public:
  SlowPath(Context& c, Label start) : cold_(c.as, start), frozen_(c.frame) {}

 private:
  ColdPath cold_;
  VirtualFrame::Frozen frozen_;
};

// Null passes by the code that is emitted while this lives.
class Bypass {
 public:
  Bypass(Context& c, Reg object, Nullness nullness);
  ~Bypass() { as_.bind(end_); }

 private:
  Assembler& as_;
  const Label end_ = as_.new_label();
  VirtualFrame::Frozen frozen_;
};

template <auto Function, typename... Arguments>
Label Context::cold_throw(const Arguments&... arguments) {
  const Label start = as.new_label();
  const SlowPath slow(*this, start);
  call_runtime<Function>(arguments...);
  if (debugger != nullptr) describe_site(ExitReason::AfterThrow);
  as.jmp(exception_target());
  return start;
}

inline bool allows(Optimization optimization) { return options.jit.allows(optimization); }

}  // namespace tamp::jit::templates
