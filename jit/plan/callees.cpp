#include "jit/plan/callees.h"

#include <utility>

#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/options.h"
#include "runtime/meta/class_loader.h"
#include "runtime/vm/execution/calls.h"

namespace tamp::jit {
namespace {

bool may_speculate() { return options.jit.allows(Optimization::Speculation) && options.jit.count > 0; }

}  // namespace

bool may_trust_profile(Method& method, Method& outermost) {
  return may_speculate() && MethodProfile::of(method).was_interpreted &&
         JitRecord::of(method).wrong_guesses < tuning::kMaxWrongGuesses &&
         JitRecord::of(outermost).recompilations < tuning::kMaxRecompilations;
}

Candidate candidate_for(const CallTarget& target, KnownType receiver) {
  const Class* known = receiver.type;
  Method* method = target.dispatch == Dispatch::Interface || target.required_interface != nullptr
                       ? nullptr
                       : target.method;
  if (known != nullptr && !known->is_interface() && known->is_linked() &&
      (target.required_interface != nullptr || known->is_subtype_of(*target.method->holder))) {
    method = selected_method(target, *known);
    if (receiver.is_exact) return {method, method != nullptr};
  }
  const bool is_final = method != nullptr && (method->flags.is_final() || method->holder->flags.is_final());
  return {method, is_final || (method != nullptr && target.dispatch == Dispatch::Direct)};
}

bool is_not_overridden(const Method& candidate) {
  return candidate.no_override.holds() && !candidate.flags.is_abstract() &&
         !candidate.holder->is_interface() && !candidate.is_selection_failure;
}

LikelyReceivers likely_receivers(const InlineCache& cache, const CallTarget& target, KnownType receiver,
                                 Dependencies& dependencies) {
  LikelyReceivers likely{.has_seen_all = cache.state() != InlineCache::State::Megamorphic};
  float calls = 1.0F + static_cast<float>(cache.misses);
  for (const InlineCache::Entry& entry : cache.entries) {
    const auto hits = static_cast<float>(entry.hits);
    calls += hits;
    Class* type = entry.receiver.load(std::memory_order_acquire);
    if (type == nullptr || (receiver.type != nullptr && !type->is_subtype_of(*receiver.type))) continue;
    Method* method = selected_method(target, *type);
    if (method == nullptr) continue;
    dependencies.add(*type);
    likely.entries[likely.count++] = {type, method, hits + 1};
  }
  for (LikelyReceiver& entry : std::span(likely.entries, likely.count)) entry.share /= calls;
  if (likely.count == 2 && likely.entries[1].share > likely.entries[0].share)
    std::swap(likely.entries[0], likely.entries[1]);
  return likely;
}

Class* only_class_in(const InlineCache& cache, Dependencies& dependencies) {
  if (cache.state() != InlineCache::State::Monomorphic) return nullptr;
  Class* type = cache.entries[0].receiver.load(std::memory_order_acquire);
  dependencies.add(*type);
  return type;
}

Method* constant_target_of(const Method& primitive, Object& selector, KnownType receiver,
                           Dependencies& dependencies) {
  const Intrinsic which = primitive.intrinsic;
  Method* callee =
      which == Intrinsic::InvokeBasic ? &target_of_handle(selector) : &target_of_member(selector);
  const bool dispatches = which == Intrinsic::LinkToVirtual || which == Intrinsic::LinkToInterface;
  if (const CallTarget target = dispatches ? virtual_call_to(*callee) : CallTarget{};
      target.dispatch != Dispatch::Direct) {
    const Class* exact = receiver.exact();
    callee =
        exact != nullptr && exact->is_subtype_of(*callee->holder) ? selected_method(target, *exact) : nullptr;
  }
  if (callee == nullptr || (callee->flags.is_static() && !callee->holder->is_initialized())) return nullptr;
  dependencies.add(*callee->holder);
  return callee;
}

const Field* steady_call_site_field(const Method& getter, Method& outermost) {
  if (!may_speculate() || JitRecord::of(outermost).recompilations >= tuning::kMaxCallSiteRecompilations)
    return nullptr;
  return resolved_field(getter, decode(getter.code, 1));  // aload_0, getfield, areturn
}

// The JDK's own frames may be ones that only forward a call.
const Class* inlined_caller(const Method& method, const Method* caller) {
  if (!method.is_caller_sensitive || caller == nullptr) return nullptr;
  const ClassLoader& loader = *caller->holder->loader;
  const bool may_forward =
      loader.is_privileged || loader.is_boot() || loader.is_for_reflection || caller->is_hidden;
  return may_forward ? nullptr : caller->holder;
}

}  // namespace tamp::jit
