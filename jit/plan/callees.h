// Which method a call reaches, from the receiver's type and from the profile. The caller is inside Java.
#pragma once

#include <span>

#include "jit/plan/dependencies.h"
#include "jit/plan/known_types.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/linking/resolution/resolution.h"

namespace tamp::jit {

// Whether what the profile of `method` has never seen may be left to the interpreter, in the code of
// `outermost`.
bool may_trust_profile(Method& method, Method& outermost);

// --- By the receiver's type ---

struct Candidate {
  Method* method = nullptr;  // null if the type does not narrow the call down to one
  bool is_certain = false;   // otherwise a subclass may override it
};
Candidate candidate_for(const CallTarget& target, KnownType receiver);

// Whether a candidate is the callee for as long as its `no_override` holds.
bool is_not_overridden(const Method& candidate);

// --- By the profile. These add the classes that they give to the dependencies ---

struct LikelyReceiver {
  Class* type;
  Method* method;
  float share;  // of the calls
};

struct LikelyReceivers {
  LikelyReceiver entries[InlineCache::kEntries];
  size_t count = 0;
  bool has_seen_all = false;  // no other class has come

  std::span<const LikelyReceiver> all() const { return {entries, count}; }  // the likeliest first
};
LikelyReceivers likely_receivers(const InlineCache& cache, const CallTarget& target, KnownType receiver,
                                 Dependencies& dependencies);

// The one class that a call, cast, test or array store has seen; null if it has seen none, or several.
Class* only_class_in(const InlineCache& cache, Dependencies& dependencies);

// --- Method handles, and methods that ask who calls them ---

// The method that a primitive picks, given its constant handle or MemberName, and what is known of its first
// argument. Null if that takes the runtime.
Method* constant_target_of(const Method& primitive, Object& selector, KnownType receiver,
                           Dependencies& dependencies);

// The field that the getter of a mutable call site reads, if the code of `outermost` may guess that it keeps
// its content. Otherwise null.
const Field* steady_call_site_field(const Method& getter, Method& outermost);

// The class that `Reflection.getCallerClass` gives in `method`, where that is inlined into `caller`. Null if
// only a stack walk can tell, or if `caller` is null.
const Class* inlined_caller(const Method& method, const Method* caller);

}  // namespace tamp::jit
