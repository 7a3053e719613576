#include "jit/optimizer/builder/calls.h"

#include <algorithm>

#include "jit/optimizer/builder/accesses.h"
#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/builder/fast_paths.h"
#include "jit/optimizer/builder/inlining_policy.h"
#include "jit/optimizer/builder/intrinsics.h"
#include "jit/optimizer/builder/string_builders.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/callees.h"
#include "jit/plan/inlining.h"
#include "jit/plan/jit_tuning.h"
#include "jit/plan/receiver_profiles.h"
#include "jit/x64/stubs.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/flow.h"
#include "runtime/classlib/foreign/downcalls.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/meta/method_selection.h"
#include "runtime/vm/execution/calls.h"

namespace tamp::jit::optimizer {
namespace {

// One arm of a call.
struct Arm {
  Parser& p;
  ArenaVector<Node*> arguments;
  Join& after;
  bool is_guarded = false;
  const Class* guarded_class = nullptr;

  Node*& receiver() { return arguments.front(); }

  void note(const Method* callee, CallOutcome outcome, const char* reason) {
    if (p.is_reachable())
      p.inlining.decisions.push_back({p.position(), callee, outcome, reason, is_guarded, guarded_class});
  }
  void finish(Node* result) {
    if (result != nullptr && result->kind != Kind::Void) p.push(result);
    p.jump(after);
  }
};

void call_method(Arm arm, Method& callee);
bool call_if_not_overridden(Arm& arm, Method& candidate);

void real_call(Arm& arm, const Callee& callee, const char* reason) {
  const Method& method = *callee.target.method;
  arm.note(&method, CallOutcome::Called, reason);
  const bool is_declared =
      callee.through != Callee::Through::Shortcut && !is_method_handle_primitive(method.intrinsic);
  const Facts facts = is_declared
                          ? declared_facts(*method.holder, return_descriptor(method.descriptor.text()))
                          : Facts::of(method.return_type);
  const Node model{.op = Opcode::Call,
                   .kind = kind_of(method.return_type),
                   .state_is_in_call = true,
                   .bits = bits_of(arena().create(callee)),
                   .state = arm.p.state_of(arm.p.size()),
                   .facts = facts};
  const bool only_allocates = method.intrinsic == Intrinsic::FillInStackTrace;
  arm.finish(only_allocates ? add_allocation(arm.p, model, arm.arguments)
                            : add_call(arm.p, model, arm.arguments));
}

// A method handle has checked its arguments in ways of its own, and passes them on as plain objects.
void give_declared_types(Arm& arm, const Method& callee) {
  auto argument = arm.arguments.begin();
  const auto give = [&](const Facts& declared) {
    if (!(*argument)->facts.has_type_of(declared)) *argument = arm.p.with_type(*argument, declared);
    ++argument;
  };
  if (!callee.flags.is_static())
    give(callee.holder->is_interface() ? Facts{} : Facts::instance_of(*callee.holder));
  for (const std::string_view parameter : Parameters(callee.descriptor.text()))
    give(declared_facts(*callee.holder, parameter));
}

// Says whether the method is one of a vtable, which no receiver of its class can lack.
bool call_virtual_member(Arm& arm, Method& method) {
  const CallTarget target = virtual_call_to(method);
  if (target.dispatch != Dispatch::Virtual || target.required_interface != nullptr) return false;
  arm.p.dependencies.add(*method.holder);
  arm.arguments.pop_back();
  give_declared_types(arm, method);
  if (!call_if_not_overridden(arm, method))
    real_call(arm, {Callee::Through::Table, target}, "a method handle's target, through the vtable");
  return true;
}

// With a constant handle or MemberName the primitive vanishes, and a whole chain of them can be inlined.
void call_method_handle_primitive(Arm& arm, Method& primitive) {
  Parser& p = arm.p;
  const Intrinsic which = primitive.intrinsic;
  if (which != Intrinsic::LinkToStatic) arm.receiver() = check_null(p, arm.receiver());
  Node* selector = which == Intrinsic::InvokeBasic ? arm.receiver() : arm.arguments.back();
  if (selector->is_constant() && !selector->is_zero()) {
    if (Method* callee = constant_target_of(primitive, selector->object(), arm.receiver()->facts.known_type(),
                                            p.dependencies)) {
      if (which != Intrinsic::InvokeBasic) arm.arguments.pop_back();
      give_declared_types(arm, *callee);
      return call_method(arm, *callee);
    }
    if (which == Intrinsic::LinkToVirtual && call_virtual_member(arm, target_of_member(selector->object())))
      return;
  }
  const bool selects = which == Intrinsic::LinkToVirtual || which == Intrinsic::LinkToInterface;
  const Callee::Through through = which == Intrinsic::InvokeBasic ? Callee::Through::Handle
                                  : selects                       ? Callee::Through::Selection
                                                                  : Callee::Through::Member;
  real_call(arm, {through, {&primitive}}, kTargetIsNotConstant);
}

// Says whether the C function takes only registers. The last argument describes it.
bool call_c_function(Arm& arm, Method& primitive) {
  using namespace foreign;
  const Node& entry_point = *arm.arguments.back();
  if (!entry_point.is_constant() || entry_point.is_zero()) return false;
  const Downcall& downcall = downcall_of(entry_point.object());
  if (!downcall.takes_only_registers()) return false;
  ArenaVector<Reg> registers;
  ArenaVector<Node*> passed;
  for (size_t i = 0; i < downcall.signature.moves.size(); i++) {
    const int word = downcall.signature.moves[i].word;
    if (word == kUnused) continue;
    registers.push_back(word == kFunction     ? kR10
                        : word < kFirstVector ? kArgumentRegisters[word - kFirstInteger]
                                              : static_cast<Reg>(kXmm0 + word - kFirstVector));
    passed.push_back(arm.arguments[i]);
  }
  arm.arguments = passed;
  real_call(arm,
            {.through = Callee::Through::Downcall,
             .target = {&primitive},
             .registers = copy_to_arena<Reg>(registers),
             .stub = &downcall_stub(downcall.signature.results.type, downcall.leaves_java)},
            "a C function");
  return true;
}

// The callee is certain, and its receiver is not null.
void call_method(Arm arm, Method& callee) {
  Parser& p = arm.p;
  if (!p.is_reachable()) return;
  if (is_method_handle_primitive(callee.intrinsic)) return call_method_handle_primitive(arm, callee);
  if (callee.intrinsic == Intrinsic::LinkToNative && call_c_function(arm, callee)) return;
  if (callee.flags.is_static() && callee.return_type == Type::Void &&
      matches_any(options.jit.blackholes, callee)) {
    arm.note(&callee, CallOutcome::Intrinsic, "a blackhole");
    return arm.finish(p.add({.op = Opcode::Blackhole}, arm.arguments));
  }
  if (Method* sized = presized_constructor(p, callee, arm.arguments)) return call_method(arm, *sized);
  if (Node* result = build_intrinsic(p, callee, arm.arguments)) {
    arm.note(&callee, CallOutcome::Intrinsic, "has nodes of its own");
    return arm.finish(result);
  }
  try_fast_path(p, callee, arm.arguments, arm.after);
  if (!p.is_reachable()) return;
  if (callee.shortcut != nullptr && callee.intrinsic != Intrinsic::LongMagnitude)
    return real_call(arm, {Callee::Through::Shortcut, {&callee}}, "has a shortcut in C++");
  const InlineDecision decision = consider_inlining(p, callee.body(), arm.arguments, p.frequency);
  if (!decision.inlines) return real_call(arm, {Callee::Through::Entry, {&callee}}, decision.reason);
  arm.note(&callee, CallOutcome::Inlined, decision.reason);
  p.parse_inlined_method(callee.body(), arm.arguments, arm.after);
}

void call_guarded(Arm arm, Node* receiver, Method& callee, const Class* guarded_class) {
  arm.receiver() = receiver;
  arm.is_guarded = true;
  arm.guarded_class = guarded_class;
  call_method(arm, callee);
}

// Each of the next three says whether no other arm is needed.

bool call_hinted_receiver(Arm& arm, const CallTarget& target) {
  Parser& p = arm.p;
  Class* type = p.hints.likely(arm.receiver())->facts.exact_type();
  if (type == nullptr || !p.allows(Optimization::Speculation) || p.graph.has_failed(*p.position()))
    return false;
  Method* callee = type->is_linked() && type->is_subtype_of(*target.method->holder)
                       ? selected_method(target, *type)
                       : nullptr;
  if (callee == nullptr) return false;
  call_guarded(arm, guard_class(p, arm.receiver(), *type, ExitReason::WrongTypeHint), *callee, type);
  return true;
}

// A guard that has been passed after the receiver was found says all about that receiver. So it is shared by
// all calls on it, and leaves a loop with it.
bool call_if_not_overridden(Arm& arm, Method& candidate) {
  Parser& p = arm.p;
  if (!is_not_overridden(candidate) || !p.scope->speculates) return false;
  p.guard({{Relation::IsNotOverridden}, arm.receiver(), p.graph.null(), bits_of(&candidate)},
          ExitReason::Overridden);
  call_guarded(arm, arm.receiver(), candidate, nullptr);
  return true;
}

bool call_likely_receivers(Arm& arm, const CallTarget& target, const InlineCache& cache) {
  Parser& p = arm.p;
  const LikelyReceivers likely =
      likely_receivers(cache, target, arm.receiver()->facts.known_type(), p.dependencies);
  // The interpreter adds nothing to a cache of template code, so a guess from one is made only once.
  const bool is_shared = &cache == &p.scope->profile.cache_at(p.bytecode().bci);
  const bool excludes_others =
      likely.has_seen_all && p.scope->speculates && (is_shared || !p.graph.has_failed(*p.position()));
  float remaining = 1;
  for (const LikelyReceiver& guess : likely.all()) {
    if (excludes_others && &guess == &likely.all().back()) {
      const ExitReason reason = is_shared ? ExitReason::UnexpectedClass : ExitReason::WrongTypeHint;
      Node* receiver = guard_class(p, arm.receiver(), *guess.type, reason, target.method->holder);
      call_guarded(arm, receiver, *guess.method, guess.type);
      return true;
    }
    const float chance = std::min(guess.share / remaining, 1 - tuning::kExceptionShare);
    const bool repays =
        guess.share >= tuning::kLikelyReceiverShare &&
        consider_inlining(p, guess.method->body(), arm.arguments, p.frequency * chance).inlines;
    if (!likely.has_seen_all && !repays) continue;
    remaining -= guess.share;
    const auto [matches, differs] =
        p.fork(p.about_class(Relation::HasClass, arm.receiver(), *guess.type), chance);
    p.resume(matches);
    call_guarded(arm, p.refine(arm.receiver(), p.anchor(), Facts::exactly(*guess.type)), *guess.method,
                 guess.type);
    p.resume(differs);
  }
  return false;
}

void dispatch(Arm& arm, const CallTarget& target) {
  Parser& p = arm.p;
  arm.receiver() = check_null(p, arm.receiver());
  const Candidate candidate = candidate_for(target, arm.receiver()->facts.known_type());
  if (candidate.is_certain) return call_method(arm, *candidate.method);
  if (target.dispatch == Dispatch::Direct) {  // but the receiver must implement an interface
    p.guard(p.about_class(Relation::IsInstance, arm.receiver(), *target.required_interface),
            ExitReason::CastCheck);
    return call_method(arm, *target.method);
  }

  const InlineCache& shared_cache = p.scope->profile.cache_at(p.bytecode().bci);
  const InlineCache& cache = receivers_under(*p.position());
  const InlineCache::State seen = cache.state();
  if (call_hinted_receiver(arm, target)) return;
  // A class guard says more than that a method is not overridden, but fails sooner, and may cost a test.
  const bool prefers_class =
      seen == InlineCache::State::Monomorphic && may_guess(p) &&
      (candidate.method == nullptr || std::ssize(candidate.method->code) > tuning::kAlwaysInlinedBytes);
  if (candidate.method != nullptr && !prefers_class && call_if_not_overridden(arm, *candidate.method)) return;
  if (seen == InlineCache::State::Empty && p.scope->speculates && !p.scope->has(Note::Reached)) {
    arm.note(target.method, CallOutcome::Unreached, "no receiver has come here yet");
    return p.deoptimize(ExitReason::Unreached);
  }
  if (call_likely_receivers(arm, target, cache)) return;
  if (shared_cache.state() == InlineCache::State::Megamorphic)
    real_call(arm, {Callee::Through::Table, target}, kCallIsMegamorphic);
  else
    real_call(arm, {Callee::Through::Cache, target, &shared_cache},
              "virtual, for a receiver not seen yet: through the inline cache");
}

}  // namespace

// No cast follows a call through a method handle, which has checked the result in ways of its own.
void give_result_its_type(Parser& p) {
  const Class& holder = *p.scope->method.holder;
  const std::string_view result =
      return_descriptor(p.scope->method.constants().member_descriptor(p.bytecode().operand).text());
  if (type_of(result.front()) != Type::Reference ||
      resolved_call(p.scope->method, p.bytecode())->appendix == nullptr)
    return;
  Node*& value = p.slot(p.size() - 1);
  if (const Facts declared = declared_facts(holder, result); !value->facts.has_type_of(declared))
    value = p.with_type(value, declared);
}

void parse_call(Parser& p, Join& after) {
  Arm arm{p, {}, after};
  const std::optional<CallTarget> target = resolved_call(p.scope->method, p.bytecode());
  if (!target) {
    arm.note(nullptr, CallOutcome::Unreached, "it has not run yet");
    return p.deoptimize(ExitReason::Unreached);
  }
  Method& method = *target->method;
  p.state_before_bytecode();  // an inlined arm will overwrite the arguments
  const int first = p.size() - method.argument_slots + (target->appendix != nullptr ? 1 : 0);
  while (p.size() > first) arm.arguments.push_back(p.pop());
  std::ranges::reverse(arm.arguments);
  if (target->appendix != nullptr) arm.arguments.push_back(p.object(target->appendix));
  if (p.bytecode().op == Op::invokestatic) ensure_initialized(p, *method.holder);
  if (has_receiver(p.bytecode().op))
    dispatch(arm, *target);
  else
    call_method(arm, method);
}

}  // namespace tamp::jit::optimizer
