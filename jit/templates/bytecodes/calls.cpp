// The invoke instructions: finding out which method a call reaches, and inlining it.
//
// A call may have several arms, one for each likely receiver and a real call for the rest. Each arm ends with
// a jump to the join after the call.

#include <algorithm>

#include "jit/plan/callees.h"
#include "jit/plan/inlining.h"
#include "jit/plan/jit_tuning.h"
#include "jit/plan/receiver_profiles.h"
#include "jit/templates/bytecodes/templates.h"
#include "jit/x64/emit/calls.h"
#include "jit/x64/emit/types.h"
#include "runtime/classfile/flow.h"
#include "runtime/meta/method_selection.h"

namespace tamp::jit::templates {
namespace {

struct Call {
  Join& after;
  Arguments arguments;
};

void call_method(Context& c, Method& callee, Call call);

void explain(Context& c, const Method& callee, CallOutcome outcome, const char* reason) {
  c.journal.decision(c.scope(), &callee, outcome, reason);
}

// --- A callee that is certain ---

// With a constant handle or MemberName the primitive vanishes, and a whole chain of them can be inlined.
void call_method_handle_primitive(Context& c, Method& primitive, Join& after) {
  const int slots = primitive.argument_slots;
  const Intrinsic which = primitive.intrinsic;
  const bool is_basic = which == Intrinsic::InvokeBasic;
  Value* first = c.frame.first_argument(slots);
  const Value* selector = is_basic ? first : c.frame.top();
  if (!is_basic && which != Intrinsic::LinkToStatic) c.null_check(first);

  if (Object* constant = selector->constant_object()) {
    if (Method* callee =
            constant_target_of(primitive, *constant, first->facts->known_type(), c.dependencies)) {
      if (!is_basic) c.frame.pop();
      return call_method(c, *callee, {after, Arguments::Rearranged});
    }
  }

  explain(c, primitive, CallOutcome::Called, kTargetIsNotConstant);
  if (which == Intrinsic::LinkToVirtual || which == Intrinsic::LinkToInterface) {
    c.try_runtime<runtime::member_target>(selector->location(), first->location());
  } else {
    c.frame.copy_to(kR11, selector);
    (is_basic ? emit::load_handle_target : emit::load_member_target)(c.as, kR11, kR11);
  }
  c.take_metadata_result(is_basic ? 0 : 1);
  call_method_on_top(c, is_basic ? slots : slots - 1, primitive.descriptor.text());
  c.paths.jump(after);
}

Attempt try_intrinsic(Context& c, const Method& callee, Arguments arguments) {
  if (callee.intrinsic == Intrinsic::None || !allows(Optimization::Intrinsics)) return Attempt::Declined;
  explain(c, callee, CallOutcome::Intrinsic, "has a template of its own");
  const std::pair before(c.as.mark(), c.frame.size());
  if (compile_intrinsic(c, callee, arguments) == Attempt::Done) return Attempt::Done;
  CHECK(before == std::pair(c.as.mark(), c.frame.size()));
  c.journal.take_back_decision();
  return Attempt::Declined;
}

bool is_blackhole(const Method& method) {
  return method.flags.is_static() && method.return_type == Type::Void &&
         matches_any(options.jit.blackholes, method);
}

// Its receiver is not null.
void call_method(Context& c, Method& callee, Call call) {
  c.frame.release_registers();
  if (is_method_handle_primitive(callee.intrinsic))
    return call_method_handle_primitive(c, callee, call.after);
  if (is_blackhole(callee)) {
    c.frame.resize(c.frame.size() - callee.argument_slots);  // a template compiler has computed them by now
    explain(c, callee, CallOutcome::Intrinsic, "a blackhole");
  } else if (try_intrinsic(c, callee, call.arguments) == Attempt::Done) {
    if (!c.paths.is_reachable()) return;  // it has taken in the branch that follows
  } else if (callee.shortcut != nullptr) {
    explain(c, callee, CallOutcome::Called, "has a shortcut in C++");
    call_shortcut(c, callee);
  } else {
    const InlineDecision decision = c.walk.consider_inlining(callee, c.paths.frequency());
    explain(c, callee, decision.inlines ? CallOutcome::Inlined : CallOutcome::Called, decision.reason);
    if (decision.inlines) return c.walk.compile_inlined(callee, call.after);
    call_direct(c, callee);
  }
  c.paths.jump(call.after);
}

// --- A callee that depends on the receiver ---

void call_unless_overridden(Context& c, Method& method, Value* receiver, Call call) {
  c.journal.guard(c.scope(), nullptr);
  c.null_check(receiver);
  c.as.cmp(metadata_field(method.no_override.has_failed), 0);
  c.as.jne(c.guard_failure(ExitReason::Overridden));
  call_method(c, method, call);
}

// For the optimiser: see receiver_profiles.h.
void count_receiver(Context& c, Value* receiver) {
  InlineCache& cache = own_cache_for(*c.position());
  Assembler& as = c.as;
  const Reg object = c.frame.load(receiver);
  const Label second = as.new_label();
  const Label miss = as.new_label();
  const Label has_room = as.new_label();
  const Label done = as.new_label();
  const auto count_hit = [&](const InlineCache::Entry& entry, Label if_other) {
    as.cmp(kScratch, metadata_field(entry.receiver));
    as.jne(if_other);
    as.inc(metadata_field(entry.hits));
  };
  c.null_check_by(receiver, object, layout::kClass, [&] { emit::load_class(as, kR11, object); });
  count_hit(cache.entries[0], second);
  as.bind(done);

  const SlowPath slow(c, second);
  count_hit(cache.entries[1], miss);
  as.jmp(done);
  as.bind(miss);
  as.cmp(metadata_field(cache.misses), 0);
  as.je(has_room);
  as.inc(metadata_field(cache.misses));
  as.jmp(done);
  as.bind(has_room);
  c.call_runtime<runtime::record_receiver>(metadata(&cache), object);
  as.jmp(done);
}

// Those that repay their guard.
LikelyReceivers receivers_to_guess(Context& c, const InlineCache& cache, const CallTarget& target,
                                   const Value& receiver) {
  const LikelyReceivers likely =
      likely_receivers(cache, target, receiver.facts->known_type(), c.dependencies);
  if (likely.has_seen_all) return likely;
  LikelyReceivers chosen;
  for (const LikelyReceiver& guess : likely.all()) {
    if (guess.share >= tuning::kLikelyReceiverShare &&
        c.walk.consider_inlining(*guess.method, c.paths.frequency() * guess.share).inlines)
      chosen.entries[chosen.count++] = guess;
  }
  return chosen;
}

// The path goes on only for the receivers that are left.
void call_likely_receivers(Context& c, const LikelyReceivers& likely, Value* receiver, Call call) {
  const float frequency = c.paths.frequency();
  float remaining = 1;
  for (const LikelyReceiver& guess : likely.all()) {
    const bool is_last_arm = &guess == &likely.all().back() && likely.has_seen_all && c.scope().speculates;
    Join otherwise;
    remaining = std::max(remaining - guess.share, 0.0F);
    c.journal.guard(c.scope(), guess.type);
    compare_class(c, receiver, *guess.type);
    c.as.jne(is_last_arm
                 ? c.guard_failure(ExitReason::UnexpectedClass, receiver)
                 : c.paths.label_of(c.paths.edge_to(otherwise, c.frame.snapshot(), frequency * remaining)));
    learn_type(c, receiver, {.type = guess.type, .is_exact = true});
    c.paths.set_frequency(likely.count == 1 && is_last_arm ? frequency : frequency * guess.share);
    call_method(c, *guess.method, call);
    c.paths.enter(otherwise);
  }
}

void dispatch_by_profile(Context& c, const CallTarget& target, const InlineCache& cache, Value* receiver,
                         Call call) {
  using enum InlineCache::State;
  if (cache.state() == Empty && expects_not_to_run(c)) {
    explain(c, *target.method, CallOutcome::Unreached, "no receiver has come here yet");
    return c.deoptimize(ExitReason::Unreached);
  }
  if (cache.state() != Monomorphic && c.scope().caller != nullptr && !c.code.countdowns.empty())
    count_receiver(c, receiver);
  call_likely_receivers(c, receivers_to_guess(c, cache, target, *receiver), receiver, call);
  if (!c.paths.is_reachable()) return;
  if (cache.state() == Megamorphic) {
    explain(c, *target.method, CallOutcome::Called, kCallIsMegamorphic);
    call_through_table(c, target);
  } else {
    explain(c, *target.method, CallOutcome::Called,
            "virtual, for a receiver not seen yet: through the inline cache");
    call_through_cache(c, target);
  }
  c.paths.jump(call.after);
}

void require_interface(Context& c, Value* receiver, const Class& interface) {
  c.null_check(receiver);
  const Reg object = c.frame.load(receiver);
  emit::test_instance(c, object, Nullness::NotNull, interface, c.frame.temporary());
  c.as.jne(c.cold_throw<runtime::callee>(c.method(), c.bytecode().bci, object));
}

void dispatch(Context& c, const CallTarget& target, Call call) {
  Value* receiver = c.frame.first_argument(target.method->argument_slots);
  const auto [candidate, is_certain] = candidate_for(target, receiver->facts->known_type());
  if (is_certain) {
    c.null_check(receiver);
    return call_method(c, *candidate, call);
  }
  if (target.dispatch == Dispatch::Direct) {
    require_interface(c, receiver, *target.required_interface);
    return call_method(c, *target.method, call);
  }

  const InlineCache& cache = c.scope().profile.cache_at(c.bytecode().bci);
  if (candidate != nullptr && c.scope().speculates && is_not_overridden(*candidate)) {
    // A class guard says more than that a method is not overridden, but fails sooner.
    const bool has_seen_only_holder =
        cache.state() == InlineCache::State::Monomorphic && cache.entries[0].receiver == candidate->holder;
    if (!has_seen_only_holder) return call_unless_overridden(c, *candidate, receiver, call);
  }
  dispatch_by_profile(c, target, cache, receiver, call);
}

}  // namespace

void invoke(Context& c) {
  const Op op = c.bytecode().op;
  const std::optional<CallTarget> target = resolved_call(c.method(), c.bytecode());
  if (!target) {
    c.journal.decision(c.scope(), nullptr, CallOutcome::Unreached, "it has not run yet");
    return unresolved_instruction(c);
  }
  if (op == Op::invokestatic) c.ensure_initialized(*target->method->holder);
  if (target->appendix != nullptr) c.frame.push(c.frame.object_constant(target->appendix));

  Join after;
  const Call call{after, target->appendix != nullptr ? Arguments::Rearranged : Arguments::AsInBytecode};
  if (!has_receiver(op))
    call_method(c, *target->method, call);
  else
    dispatch(c, *target, call);
  c.paths.enter(after);
}

}  // namespace tamp::jit::templates
