// Translates branches, switches, subroutines and returns, and fuses a branch with what comes before it.
#include "interp/translation/method_translator.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/debugger.h"

namespace tamp::interp {
namespace {

Condition condition_of(Op branch) {
  constexpr int kConditions = 6;
  return static_cast<Condition>(branch >= Op::ifnull ? branch - Op::ifnull
                                                     : (branch - Op::ifeq) % kConditions);
}

}  // namespace

// The next bytecode, if it is one of these branches and no jump comes between the two.
std::optional<Bytecode> MethodTranslator::branch_after(const Bytecode& bytecode, Op first, Op last) {
  const int bci = bytecode.next_bci;
  if (is_traced_ || debugger != nullptr) return std::nullopt;
  if (!is_between(static_cast<Op>(method_.code[bci]), first, last) || blocks_.at(bci)) return std::nullopt;
  return decode(method_.code, bci);
}

int MethodTranslator::compare(const Bytecode& bytecode) {
  const Kind kind = popped_kind(bytecode.op, 0);
  const std::optional<Bytecode> next = branch_after(bytecode, Op::ifeq, Op::ifle);
  if (!next || kind == Kind::Float) {
    binary(bytecode.op);
    return bytecode.next_bci;
  }
  if (kind == Kind::Long) return branch(*next, kind, stack_.pop(kind));
  return branch(*next, kind, stack_.pop(kind), bytecode.op == Op::dcmpg ? 1 : -1);
}

int MethodTranslator::array_length(const Bytecode& bytecode) {
  if (const std::optional<Bytecode> next = branch_after(bytecode, Op::if_icmpeq, Op::if_icmple))
    return branch(*next, Kind::Int, {Source::Length, stack_.pop_variable(Kind::Reference).input});
  unary(bytecode.op);
  return bytecode.next_bci;
}

int MethodTranslator::simple_branch(const Bytecode& bytecode) {
  const Kind kind = popped_kind(bytecode.op, 0);
  const bool compares_with_zero = info(bytecode.op).pops.size() == 1;
  return branch(bytecode, kind, compares_with_zero ? Location{Source::Constant, 0} : stack_.pop(kind));
}

// The left-hand side is on the stack. `if_unordered` is what a fused comparison answers for NaN.
int MethodTranslator::branch(const Bytecode& bytecode, Kind kind, Location rhs,
                             std::optional<jint> if_unordered) {
  Condition condition = condition_of(bytecode.op);
  int target = bytecode.operand;
  int next = bytecode.next_bci;
  if (std::exchange(is_repeating_test_, false)) {
    condition = opposite(condition);
    std::swap(target, next);
  }
  const Location lhs = stack_.pop_variable(kind);
  stack_.settle();

  const Comparison comparison = {kind, condition, if_unordered && holds(condition, *if_unordered, 0)};
  Branch& instruction = emit_branch(bytecode.bci, comparison, lhs, rhs);
  instruction.lhs = lhs.input;
  instruction.rhs = rhs.input;
  aim(instruction.target, target);
  return next;
}

Branch& MethodTranslator::emit_branch(int bci, Comparison comparison, Location lhs, Location rhs) {
  if (profile_) {
    auto& instruction = code_.emit<ProfiledBranch>(profiled_branch_handler(comparison, rhs.source));
    instruction.profile = &profile_->branch_at(bci);
    return instruction;
  }
  const bool tests_incremented_local =
      end_of_increment_ == code_.size() && comparison.kind == Kind::Int && lhs.source == Source::Accumulator;
  if (!tests_incremented_local) return code_.emit<Branch>(branch_handler(comparison, lhs.source, rhs.source));

  end_of_increment_ = SIZE_MAX;
  const jint increment = code_.retract<Binary>().rhs;
  auto& instruction =
      code_.emit<IncrementAndBranch>(increment_and_branch_handler(comparison.condition, rhs.source));
  instruction.increment = increment;
  return instruction;
}

int MethodTranslator::go_to(const Bytecode& jump) {
  int bci = jump.operand;
  // The repeated test jumps back into the loop's body, and falls through to where the loop is left.
  is_repeating_test_ = blocks_.repeated_test(jump).has_value();
  while (is_repeating_test_) bci = translate(decode(method_.code, bci));

  if (is_return(bci)) return translate(decode(method_.code, bci));
  if (bci == jump.next_bci) return bci;
  emit_goto(bci);
  return kEndOfFlow;
}

void MethodTranslator::emit_goto(int bci) {
  stack_.settle();
  aim(code_.emit<Goto>(goto_handler()).target, bci);
}

void MethodTranslator::aim(Low<Instruction>& target, int bci) {
  code_.aim(target, bci);
  blocks_.need(bci, stack_.depth());
}

void MethodTranslator::switch_on(const Bytecode& bytecode) {
  const SwitchTable table(method_.code, bytecode.bci);
  const Location key = stack_.pop_variable(Kind::Int);
  stack_.settle();
  auto& instruction =
      code_.emit<Switch>(switch_handler(bytecode.op == Op::tableswitch, key.source, profile_ != nullptr),
                         align_up(table.size() * sizeof(Switch::Case), alignof(Instruction)));
  instruction.input = key.input;
  instruction.size = table.size();
  instruction.otherwise = {.bci = table.default_target()};
  aim(instruction.otherwise.target, table.default_target());
  for (int i = 0; i < table.size(); i++) {
    instruction.cases()[i] = {.key = table.key(i), .bci = table.target(i)};
    aim(instruction.cases()[i].target, table.target(i));
  }
}

// A return address is a bci.
void MethodTranslator::jump_to_subroutine(const Bytecode& jsr) {
  stack_.push_constant(Slot::of(jsr.next_bci), Kind::Int);
  emit_goto(jsr.operand);
}

void MethodTranslator::return_from_subroutine(int local) {
  stack_.settle();
  auto& instruction = code_.emit<ReturnFromSubroutine>(return_from_subroutine_handler());
  instruction.input = stack_.local_offset(local);
  instruction.depth = stack_.depth();
}

void MethodTranslator::return_from_method() {
  if (method_.flags.is_synchronized()) {
    code_.emit<Instruction>(unlock_method_handler());
    stack_.forget_accumulators();
  }
  const Type type = method_.return_type;
  const Location value = type == Type::Void ? Location() : stack_.pop(kind_of(type));
  code_.emit<Consumer>(return_handler(type, value.source)).input = value.input;
}

}  // namespace tamp::interp
