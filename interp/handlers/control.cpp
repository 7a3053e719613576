// Handlers that jump within a method, or throw.
#include "interp/debugging.h"
#include "interp/handlers/machine.h"
#include "interp/tracing/frame_trace.h"
#include "runtime/meta/class.h"
#include "runtime/meta/profile.h"

namespace tamp::interp {
namespace {

INLINE Outcome jump(Machine m, Goto& instruction) { return m.jump(instruction.target); }

// The end of every conditional branch.
template <typename T, Condition kCondition, bool kHoldsIfUnordered, Source kRhs, typename Format>
INLINE Outcome decide(Machine m, Format& instruction, T lhs) {
  constexpr bool kIsProfiled = std::is_same_v<Format, ProfiledBranch>;
  if constexpr (kRhs == Source::Length) {
    if (!m.read<Array*>(instruction.rhs)) [[unlikely]]
      return m.fail<throw_null_pointer>();
  }
  const T rhs = m.read<T, kRhs>(instruction.rhs);
  if (kHoldsIfUnordered ? !holds(opposite(kCondition), lhs, rhs) : holds(kCondition, lhs, rhs)) {
    if constexpr (kIsProfiled) instruction.profile->record(/*is_taken=*/true);
    return m.jump(instruction.target);
  }
  if constexpr (kIsProfiled) instruction.profile->record(/*is_taken=*/false);
  return m.next(instruction);
}

template <typename Format, typename T, Condition kCondition, bool kHoldsIfUnordered, Source kLhs, Source kRhs>
INLINE Outcome branch(Machine m, Format& instruction) {
  return decide<T, kCondition, kHoldsIfUnordered, kRhs>(m, instruction, m.read<T, kLhs>(instruction.lhs));
}

template <Condition kCondition, Source kRhs>
INLINE Outcome increment_and_branch(Machine m, IncrementAndBranch& instruction) {
  const jint value = java::add(m.read<jint>(instruction.lhs), instruction.increment);
  m.write_result(instruction.lhs, value);
  return decide<jint, kCondition, false, kRhs>(m, instruction, value);
}

using AnyCondition = Between<Condition::Equal, Condition::LessOrEqual>;

template <typename Format, typename T, typename... Choices>
Handler typed_branch_handler(Choices... choices) {
  return specialize(
      []<Condition kCondition, bool kHoldsIfUnordered, Source kLhs, Source kRhs> {
        return handler<branch<Format, T, kCondition, kHoldsIfUnordered, kLhs, kRhs>>;
      },
      choices...);
}

template <typename Format, typename Lhs, typename Rhs>
Handler any_branch_handler(Comparison comparison, Lhs lhs, Rhs rhs) {
  const AnyCondition condition = {comparison.condition};
  const OneOf<false> ordered = {false};
  if (comparison.kind == Kind::Reference) {
    const OneOf<Condition::Equal, Condition::NotEqual> equality = {comparison.condition};
    return typed_branch_handler<Format, Object*>(equality, ordered, lhs, rhs);
  }
  if (comparison.kind == Kind::Double)
    return typed_branch_handler<Format, jdouble>(condition, Flag{comparison.holds_if_unordered}, lhs, rhs);
  if (comparison.kind == Kind::Long) return typed_branch_handler<Format, jlong>(condition, ordered, lhs, rhs);
  if (rhs.value == Source::Length)
    return typed_branch_handler<Format, jint>(condition, ordered, lhs, OneOf<Source::Length>{rhs.value});
  return typed_branch_handler<Format, jint>(condition, ordered, lhs, rhs);
}

constexpr Source without_accumulator(Source source) {
  return source == Source::Accumulator ? Source::Slot : source;
}

INLINE const Switch::Case& dense_case(Switch& table, jint key) {
  const auto index = static_cast<uint32_t>(java::sub(key, table.cases()[0].key));
  return index < table.size ? table.cases()[index] : table.otherwise;
}

INLINE const Switch::Case& sparse_case(Switch& table, jint key) {
  const Switch::Case* candidate = table.cases();
  for (uint32_t size = table.size; size > 1; size -= size / 2)
    if (candidate[size / 2].key <= key) candidate += size / 2;
  return table.size != 0 && candidate->key == key ? *candidate : table.otherwise;
}

template <bool kIsDense, Source kKey, bool kIsProfiled>
INLINE Outcome switch_on(Machine m, Switch& instruction) {
  const jint key = m.read<jint, kKey>(instruction.input);
  const Switch::Case& chosen = kIsDense ? dense_case(instruction, key) : sparse_case(instruction, key);
  if constexpr (kIsProfiled)
    m.frame->method->profile.load(std::memory_order_relaxed)->note(chosen.bci, Note::Reached);
  return m.jump(chosen.target);
}

INLINE Outcome return_from_subroutine(Machine m, ReturnFromSubroutine& instruction) {
  TranslatedCode& code = TranslatedCode::of(*m.frame->method);
  return m.jump(code.entry_at(m.read<jint>(instruction.input), instruction.depth));
}

INLINE Outcome offer_hot_loop(Machine m, CountIteration& instruction) {
  return m.continue_with(leave_hot_loop(m.leave(), *(&instruction + 1)));
}

INLINE Outcome count_iteration(Machine m, CountIteration& instruction) {
  if (--instruction.profile->loop_countdown <= 0) [[unlikely]]
    return m.divert<offer_hot_loop>();
  return m.next(instruction);
}

INLINE Outcome throw_object(Machine m, Consumer& instruction) {
  auto* exception = m.read<Object*>(instruction.input);
  if (!exception) return m.fail<throw_null_pointer>();
  (void)m.leave().raise(exception);
  return m.unwind();
}

template <Result<void> (*kTrace)(Thread&)>
INLINE Outcome trace(Machine m, Hook& hook) {
  return kTrace(m.leave()).ok() ? m.next(hook) : m.unwind();
}

template <Continuation (*kShow)(Thread&, Hook&)>
INLINE Outcome show_debugger(Machine m, Hook& hook) {
  return m.continue_with(kShow(m.leave(), hook));
}

template <Continuation (*kShow)(Thread&, Hook&)>
INLINE Outcome debug(Machine m, Hook& hook) {
  if (m.thread->is_observed || m.frame->method->holder->has_breakpoints) [[unlikely]]
    return m.divert<show_debugger<kShow>>();
  return m.next(hook);
}

}  // namespace

[[gnu::noinline]] Outcome poll_and_jump(Instruction* ip, Frame* frame, Instruction* target, Thread* thread) {
  Machine m = {ip, frame, 0, thread, 0};
  return m.leave().poll(CallerHolds::Nothing).ok() ? m.go_to(target) : m.unwind();
}

[[gnu::noinline]] Outcome unwind_and_continue(Thread* thread) {
  return Machine{.thread = thread}.continue_with(unwind(*thread));
}

Handler goto_handler() { return handler<jump>; }

Handler branch_handler(Comparison comparison, Source lhs, Source rhs) {
  return any_branch_handler<Branch>(comparison, Variable{lhs}, AnySource{rhs});
}

// Profiled code soon gives way to compiled code, so it has fewer forms.
Handler profiled_branch_handler(Comparison comparison, Source rhs) {
  return any_branch_handler<ProfiledBranch>(comparison, OneOf<Source::Slot>{Source::Slot},
                                            OneOf<Source::Slot, Source::Constant>{without_accumulator(rhs)});
}

Handler increment_and_branch_handler(Condition condition, Source rhs) {
  return specialize(
      []<Condition kCondition, Source kRhs> { return handler<increment_and_branch<kCondition, kRhs>>; },
      AnyCondition{condition},
      OneOf<Source::Slot, Source::Constant, Source::Length>{without_accumulator(rhs)});
}

Handler switch_handler(bool is_dense, Source key, bool is_profiled) {
  return specialize(
      []<bool kIsDense, Source kKey, bool kIsProfiled> {
        return handler<switch_on<kIsDense, kKey, kIsProfiled>>;
      },
      Flag{is_dense}, Variable{key}, Flag{is_profiled});
}

Handler return_from_subroutine_handler() { return handler<return_from_subroutine>; }
Handler count_iteration_handler() { return handler<count_iteration>; }
Handler trace_entry_handler() { return handler<trace<trace_entry>>; }
Handler trace_bytecode_handler() { return handler<trace<trace_bytecode>>; }
Handler debug_entry_handler() { return handler<debug<show_entry>>; }
Handler debug_bytecode_handler() { return handler<debug<show_bytecode>>; }
Handler throw_handler() { return handler<throw_object>; }

}  // namespace tamp::interp
