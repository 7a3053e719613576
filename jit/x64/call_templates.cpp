// The invoke instructions: finding out which method a call reaches, and inlining it.
//
// A call may have several arms, one for each likely receiver and a real call for the rest. Each arm ends with
// a jump to the join after the call.

#include "jit/code/dependencies.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/x64/method_compiler.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/method_selection.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/calls.h"

namespace tamp::jit {

void MethodCompiler::invoke() {
  const std::optional<CallTarget> target = resolved_call(scope_->method, bytecode());
  if (!target) {
    journal_.decision(*scope_, nullptr, CallOutcome::Unreached, "it has not run yet");
    return unresolved_instruction();
  }
  Method& method = *target->method;
  if (bytecode().op == Op::invokestatic) ensure_initialized(*method.holder);
  if (target->appendix != nullptr) frame_.push(object_constant(target->appendix));

  bytecode_calls_directly_ = !is_method_handle_primitive(method.intrinsic);
  Join after;
  if (bytecode().op == Op::invokestatic || bytecode().op == Op::invokedynamic) {
    call_method(method, after);
  } else {
    dispatch(*target, after);
  }
  enter(after);
}

void MethodCompiler::dispatch(CallTarget target, Join& after) {
  Value* receiver = frame_.at(frame_.size() - target.method->argument_slots);
  const Class* known = receiver->facts->type;
  // What a subclass of `known` may still override.
  Method* candidate = target.dispatch == Dispatch::Interface || target.required_interface != nullptr
                          ? nullptr
                          : target.method;
  if (known != nullptr && !known->is_interface() && known->is_linked() &&
      (target.required_interface != nullptr || known->is_subtype_of(*target.method->holder))) {
    candidate = selected_method(target, *known);
  }
  const bool is_certain =
      candidate != nullptr &&
      (target.dispatch == Dispatch::Direct || candidate->flags.is_final() ||
       (receiver->facts->is_exact && known->is_linked() && selected_method(target, *known) == candidate));
  if (is_certain) {
    null_check(receiver);
    return call_method(*candidate, after);
  }
  escape(receiver);
  if (target.dispatch == Dispatch::Direct) {  // but the receiver must implement an interface
    null_check(receiver);
    const Gp object = frame_.load_gp(receiver);
    test_subtype(object, *target.required_interface, frame_.temporary());
    as_.jne(cold_throw<runtime::callee>(scope_->method, bytecode().bci, object));
    return call_method(*target.method, after);
  }

  // A class guard says more than that a method is not overridden, but fails sooner.
  const InlineCache& cache = scope_->profile.cache_at(bytecode().bci);
  const bool seen_only_holder = candidate != nullptr && cache.state() == InlineCache::State::Monomorphic &&
                                cache.entries[0].receiver == candidate->holder;
  if (candidate != nullptr && !seen_only_holder && call_if_not_overridden(*candidate, receiver, after))
    return;
  if (call_likely_receivers(target, receiver, after)) return;
  if (cache.state() == InlineCache::State::Megamorphic)
    call_through_table(target);
  else
    call_through_cache(target);
  paths_.jump(after);
}

// Returns true if no other arm is needed.
bool MethodCompiler::call_if_not_overridden(Method& method, Value* receiver, Join& after) {
  if (method.is_overridden || method.flags.is_abstract() || method.holder->is_interface() ||
      method.is_selection_failure) {
    return false;
  }
  if (!scope_->speculates) return false;
  journal_.guard(*scope_, nullptr);
  null_check(receiver);
  as_.cmp(metadata_field(method.is_overridden), 0);
  as_.jne(cold_exit(ExitReason::Overridden));
  call_method(method, after);
  return true;
}

// An arm for each class in the inline cache that repays its guard. Returns true if no other arm is needed.
bool MethodCompiler::call_likely_receivers(const CallTarget& target, Value* receiver, Join& after) {
  struct Guess {
    Class* type;
    Method* method;
    float share;
  };
  const InlineCache& cache = scope_->profile.cache_at(bytecode().bci);
  const bool has_seen_all = cache.state() != InlineCache::State::Megamorphic;
  if (cache.state() == InlineCache::State::Empty && expects_not_to_run()) {
    note_call(*target.method, CallOutcome::Unreached, "no receiver has come here yet");
    leave_to_interpreter(ExitReason::Unreached);
    return true;
  }

  Guess guesses[InlineCache::kEntries];
  int count = 0;
  const float calls = 1.0F + static_cast<float>(cache.misses) + static_cast<float>(cache.entries[0].hits) +
                      static_cast<float>(cache.entries[1].hits);
  for (const InlineCache::Entry& entry : cache.entries) {
    Class* type = entry.receiver.load(std::memory_order_acquire);
    if (type == nullptr || (receiver->facts->type != nullptr && !type->is_subtype_of(*receiver->facts->type)))
      continue;
    const Guess guess{type, selected_method(target, *type), static_cast<float>(entry.hits + 1) / calls};
    if (guess.method == nullptr) continue;
    const bool repays = guess.share >= tuning::kLikelyReceiverShare &&
                        consider_inlining(*guess.method, paths_.frequency() * guess.share).inlines;
    if (has_seen_all || repays) guesses[count++] = guess;
  }
  if (count == 2 && guesses[1].share > guesses[0].share) std::swap(guesses[0], guesses[1]);

  const float frequency = paths_.frequency();
  float remaining = 1;
  for (int i = 0; i < count; i++) {
    const Guess& guess = guesses[i];
    const bool is_last_arm = i == count - 1 && has_seen_all && scope_->speculates;
    Join otherwise;
    remaining = std::max(remaining - guess.share, 0.0F);
    journal_.guard(*scope_, guess.type);
    compare_class(receiver, *guess.type);
    as_.jne(is_last_arm
                ? cold_exit(ExitReason::UnexpectedClass)
                : paths_.label_of(paths_.edge_to(otherwise, frame_.snapshot(), frequency * remaining)));
    learn_type(receiver, *guess.type, true);
    paths_.set_frequency(count == 1 && is_last_arm ? frequency : frequency * guess.share);
    call_method(*guess.method, after);
    if (is_last_arm) return true;
    enter(otherwise);
  }
  return false;
}

// The callee is certain, and its receiver is not null.
void MethodCompiler::call_method(Method& callee, Join& after) {
  frame_.unpin();
  if (is_method_handle_primitive(callee.intrinsic)) return call_method_handle_primitive(callee, after);
  if (callee.flags.is_static() && callee.return_type == Type::Void &&
      matches_any(options.jit.blackholes, callee)) {
    frame_.resize(frame_.size() - callee.argument_slots);  // a template compiler has computed them by now
    note_call(callee, CallOutcome::Intrinsic, "a blackhole");
  } else if (call_intrinsic(callee)) {
    if (!paths_.is_reachable()) return;  // it has taken in the branch that follows
  } else if (callee.shortcut != nullptr) {
    call_shortcut(callee);
  } else if (inline_call(callee, after)) {
    return;
  } else {
    call_direct(callee);
  }
  paths_.jump(after);
}

bool MethodCompiler::call_intrinsic(const Method& callee) {
  if (callee.intrinsic == Intrinsic::None || !allows(Optimization::Intrinsics)) return false;
  note_call(callee, CallOutcome::Intrinsic, "has a template of its own");
  if (intrinsic(callee)) return true;
  journal_.take_back_decision();
  return false;
}

// With a constant handle or MemberName the primitive vanishes, and a whole chain of them can be inlined.
void MethodCompiler::call_method_handle_primitive(Method& primitive, Join& after) {
  const int slots = primitive.argument_slots;
  const bool is_basic = primitive.intrinsic == Intrinsic::InvokeBasic;
  const bool dispatches =
      primitive.intrinsic == Intrinsic::LinkToVirtual || primitive.intrinsic == Intrinsic::LinkToInterface;
  const bool has_receiver = !is_basic && primitive.intrinsic != Intrinsic::LinkToStatic;
  Value* first = frame_.at(frame_.size() - slots);
  Value* selector = is_basic ? first : frame_.top();
  if (has_receiver) null_check(first);

  if (selector->is_constant && !selector->is_null()) {
    Method* callee = is_basic ? &target_of_handle(selector->object()) : &target_of_member(selector->object());
    if (const CallTarget target = dispatches ? virtual_call_to(*callee) : CallTarget{};
        target.dispatch != Dispatch::Direct) {
      const Class* exact = first->facts->exact_type();
      callee = exact != nullptr && exact->is_subtype_of(*callee->holder) ? selected_method(target, *exact)
                                                                         : nullptr;
    }
    if (callee != nullptr && (!callee->flags.is_static() || callee->holder->is_initialized())) {
      depend_on(*callee->holder->mirror);
      if (!is_basic) frame_.pop();
      return call_method(*callee, after);
    }
  }

  escape_from(frame_.size() - slots);
  note_call(primitive, CallOutcome::Called, "its target is not a constant");
  if (dispatches) {
    try_runtime<runtime::member_target>(selector, first);
  } else {
    frame_.copy_to(kR11, selector);
    if (is_basic) {
      load_reference(as_, kScratch,
                     x86::ptr(kScratch, static_cast<int32_t>(library_layout.method_handle_form)));
      load_reference(as_, kScratch,
                     x86::ptr(kScratch, static_cast<int32_t>(library_layout.lambda_form_entry)));
    }
    load_reference(as_, kScratch,
                   x86::ptr(kScratch, static_cast<int32_t>(library_layout.member_name_resolved)));
    as_.mov(kScratch, x86::ptr(kScratch, static_cast<int32_t>(library_layout.resolved_method_target)));
  }
  metadata_result(is_basic ? 0 : 1);
  pass_arguments(is_basic ? slots : slots - 1, true);
  finish_call(primitive.descriptor.text());
  paths_.jump(after);
}

InlineDecision MethodCompiler::consider_inlining(Method& callee, float frequency) const {
  int recursions = 0;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller)
    recursions += &scope->method == &callee ? 1 : 0;
  bool passes_new_object = false;
  for (int slot = frame_.size() - callee.argument_slots; slot < frame_.size(); slot++) {
    passes_new_object |= frame_.at(slot) != nullptr && frame_.at(slot)->is_unallocated();
  }
  return decide_inlining(
      {callee, frequency, scope_->depth, recursions, inlined_, frame_.size(), passes_new_object});
}

// The arguments stay where they are, and become the callee's first locals.
bool MethodCompiler::inline_call(Method& callee, Join& after) {
  const InlineDecision decision = consider_inlining(callee, paths_.frequency());
  note_call(callee, decision.inlines ? CallOutcome::Inlined : CallOutcome::Called, decision.reason);
  if (!decision.inlines) return false;
  // Then no allocation is left to do, and so to fail, between an exception and the unlocking.
  if (callee.flags.is_synchronized()) escape_from(kHiddenSlots);
  inlined_.add(callee);
  Scope scope =
      make_scope(callee, JitRecord::graph_of(callee), frame_.size() - callee.argument_slots, &after);
  scope_ = &scope;
  frame_.resize(scope.first_operand());
  lock_if_synchronized();
  compile_scope();
  scope_ = scope.caller;
  note(StepType::Return);
  return true;
}

}  // namespace tamp::jit
