#include "jit/plan/receiver_profiles.h"

#include "jit/plan/jit_record.h"
#include "runtime/heap/unloading.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"

namespace tamp::jit {
namespace {

// Whether the chain is just the positions from `call` out to `outermost`.
bool has_chain(const ReceiverProfile& profile, const CodePosition& call, const CodePosition& outermost) {
  const CodePosition* position = &call;
  for (const auto [method, bci] : profile.chain) {
    if (position == outermost.caller || position->method != method || position->bci != bci) return false;
    position = position->caller;
  }
  return position == outermost.caller;
}

ReceiverProfile* find(const CodePosition& call, const CodePosition& outermost) {
  ReceiverProfile* profile = JitRecord::of(*outermost.method).receiver_profiles;
  while (profile != nullptr && !has_chain(*profile, call, outermost)) profile = profile->next;
  return profile;
}

// Another method may come to lie at the same address.
void forget_chain(void* profile) { static_cast<ReceiverProfile*>(profile)->chain = {}; }

}  // namespace

InlineCache& own_cache_for(const CodePosition& call) {
  const CodePosition* outermost = &call;
  while (outermost->caller != nullptr) outermost = outermost->caller;
  const std::lock_guard guard(compiler_lock);
  if (ReceiverProfile* known = find(call, *outermost)) return known->cache;

  MetadataArena& memory = outermost->method->metadata();
  ReceiverProfile& profile = *memory.create<ReceiverProfile>();
  profile.chain = memory.create_array<ReceiverProfile::Link>(inlining_depth(call) + 1);
  const CodePosition* position = &call;
  for (ReceiverProfile::Link& link : profile.chain) {
    link = {position->method, position->bci};
    link_weakly(&profile, link.method, forget_chain);
    position = position->caller;
  }
  profile.next = std::exchange(JitRecord::of(*outermost->method).receiver_profiles, &profile);
  return profile.cache;
}

const InlineCache& receivers_under(const CodePosition& call) {
  const InlineCache* best = &MethodProfile::of(*call.method).cache_at(call.bci);
  const std::lock_guard guard(compiler_lock);
  for (const CodePosition* outermost = call.caller; outermost != nullptr; outermost = outermost->caller) {
    const ReceiverProfile* profile = find(call, *outermost);
    if (profile != nullptr && profile->cache.state() != InlineCache::State::Empty) best = &profile->cache;
  }
  return *best;
}

}  // namespace tamp::jit
