// Walks each method once, from top to bottom, and holds every way into a stack map frame against that frame.
#include "runtime/classfile/verifier/type_checker.h"

#include <fmt/core.h>

#include <vector>

#include "runtime/classfile/covering_handlers.h"
#include "runtime/classfile/verifier/code_map.h"
#include "runtime/classfile/verifier/instruction_checker.h"

namespace tamp {
namespace {

constexpr std::string_view kFrameExpected = "Expected stackmap frame at this location.";

class FlowChecker {
 public:
  explicit FlowChecker(const ClassToVerify& type) : class_(type), state_(type), map_(type, state_) {}

  Result<void> check(const MethodToVerify& method) {
    code_ = &method.code;
    state_.start_method(method);
    TRY(map_.find_instructions(method.code));
    TRY(read_handlers());
    TRY(check_variable_scopes());
    state_.move_to(0);
    TRY(map_.read_stack_map());

    InstructionChecker instructions(class_, method, state_);
    bool falls_through = true;
    for (int bci = 0; bci < std::ssize(code_->code);) {
      const Bytecode bytecode = decode(code_->code, bci);
      TRY(arrive(bci, falls_through));
      const bool was_this_uninitialized = state_.frame().is_this_uninitialized;
      TRY(check_handlers(bci, state_.take_locals_changed(), was_this_uninitialized));
      TRY(instructions.check(bytecode));
      // A constructor may throw after it has initialised the object.
      if (bytecode.op == Op::invokespecial)
        TRY(check_handlers(bci, /*locals_changed=*/true, was_this_uninitialized));
      falls_through = TRY(check_successors(bytecode));
      bci = bytecode.next_bci;
    }
    state_.move_to(static_cast<int>(code_->code.size()));
    return falls_through ? state_.reject("Control flow falls through code end") : Result<void>();
  }

  std::optional<Rejection> rejection() const { return state_.rejection; }

 private:
  bool is_boundary(int bci) const { return bci == std::ssize(code_->code) || map_.starts_instruction(bci); }

  Result<void> read_handlers() {
    handlers_.clear();
    caught_types_.clear();
    for (int i = 0; i < code_->handler_count(); i++) {
      const ExceptionHandler row = code_->handler(i);
      if (!is_boundary(row.start))
        return state_.reject_format(fmt::format("Illegal exception table start_pc {}", row.start));
      if (!is_boundary(row.end))
        return state_.reject_format(fmt::format("Illegal exception table end_pc {}", row.end));
      if (!is_boundary(row.target))
        return state_.reject_format(fmt::format("Illegal exception table handler_pc {}", row.target));

      const VerificationType throwable = VerificationType::named("java/lang/Throwable");
      const VerificationType caught = row.catch_type == 0 ? throwable : state_.class_type(row.catch_type);
      state_.move_to(row.target);
      if (!TRY(caught.is_assignable_to(throwable, class_.hierarchy)))
        return state_.reject(
            fmt::format("Catch type is not a subclass of Throwable in exception handler {}", row.target));
      handlers_.push_back(row);
      caught_types_.push_back(caught);
    }
    covering_ = CoveringHandlers(handlers_);
    return {};
  }

  Result<void> check_variable_scopes() {
    constexpr size_t kRowBytes = 10;
    const Bytes table = code_->attributes().find(class_.constants, "LocalVariableTable").value_or(Bytes());
    for (size_t row = 2; row < table.size(); row += kRowBytes) {
      const int start = read_u2(&table[row]);
      const int length = read_u2(&table[row + 2]);
      if (!is_boundary(start))
        return state_.reject_format(fmt::format("Illegal local variable table start_pc {}", start));
      if (!is_boundary(start + length))
        return state_.reject_format(fmt::format("Illegal local variable table length {}", length));
    }
    return {};
  }

  Result<void> arrive(int bci, bool falls_through) {
    state_.move_to(bci);
    const std::optional<TypeFrame> frame = map_.frame_at(bci);
    if (!frame)
      return falls_through ? Result<void>() : state_.reject("Expecting a stack map frame", kFrameExpected);
    if (falls_through)
      TRY(state_.check_assignable(state_.frame(), *frame, "Instruction type does not match stack map", bci));
    state_.become(*frame);
    return {};
  }

  // A handler that accepted the locals at the previous instruction still does, unless they have changed.
  Result<void> check_handlers(int bci, bool locals_changed, bool is_this_uninitialized) {
    covering_.move_to(bci);
    for (const size_t i : covering_.indices()) {
      if (!locals_changed && handlers_[i].start != bci) continue;
      const TypeFrame thrown = {state_.frame().locals, {&caught_types_[i], 1}, is_this_uninitialized};
      TRY(check_transfer(thrown, handlers_[i].target,
                         "Stack map does not match the one at exception handler {}"));
    }
    return {};
  }

  Result<void> check_transfer(const TypeFrame& source, int target, std::string_view complaint) {
    if (const std::optional<TypeFrame> frame = map_.frame_at(target))
      return state_.check_assignable(source, *frame, complaint, target);
    return state_.reject(fmt::format("Expecting a stackmap frame at branch target {}", target),
                         kFrameExpected);
  }

  Result<void> check_jump(int target) {
    return check_transfer(state_.frame(), target, "Inconsistent stackmap frames at branch target {}");
  }

  Result<void> check_switch(int bci) {
    for (int padding = bci + 1; padding % 4 != 0; padding++) {
      if (code_->code[padding] != 0 && class_.major_version < class_version::kJava7)
        return state_.reject("Nonzero padding byte in lookupswitch or tableswitch");
    }
    const SwitchTable table(code_->code, bci);
    for (int i = 1; i < table.size(); i++)
      if (table.key(i) <= table.key(i - 1)) return state_.reject("Bad lookupswitch instruction");
    TRY(check_jump(table.default_target()));
    for (int i = 0; i < table.size(); i++) TRY(check_jump(table.target(i)));
    return {};
  }

  // Gives whether control may reach the next instruction.
  Result<bool> check_successors(const Bytecode& bytecode) {
    const Flow flow = bytecode.flow();
    if (flow == Flow::Branch || flow == Flow::Jump) TRY(check_jump(bytecode.operand));
    if (flow == Flow::Switch) TRY(check_switch(bytecode.bci));
    return flow == Flow::Next || flow == Flow::MayThrow || flow == Flow::Branch;
  }

  const ClassToVerify& class_;
  TypeState state_;
  CodeMap map_;
  const CodeAttribute* code_ = nullptr;
  std::vector<ExceptionHandler> handlers_;
  std::vector<VerificationType> caught_types_;  // of each
  CoveringHandlers covering_;
};

}  // namespace

Result<std::optional<Rejection>> check_types(const ClassToVerify& type,
                                             std::span<const MethodToVerify> methods) {
  VerificationType::Names names;
  FlowChecker checker(type);
  for (const MethodToVerify& method : methods) {
    if (checker.check(method).ok()) continue;
    if (!checker.rejection()) return Thrown{};
    break;
  }
  return checker.rejection();
}

}  // namespace tamp
