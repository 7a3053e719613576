// Lays out a method's profile from its bytecode, and keeps its inline caches.
#include "runtime/object/profile.h"

#include <algorithm>

#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/object/class.h"
#include "runtime/object/class_loader.h"
#include "runtime/object/method.h"

namespace tamp {
namespace {

bool has_cache(Op op) {
  return op == Op::invokevirtual || op == Op::invokeinterface || op == Op::checkcast || op == Op:: instanceof
      || op == Op::aastore;
}

template <typename Visit>
void for_each_site(Bytes code, Visit visit) {
  for (int bci = 0; bci < static_cast<int>(code.size());) {
    const Bytecode bytecode = decode(code, bci);
    visit(bci, bytecode.flow() == Flow::Branch, has_cache(bytecode.op));
    bci = bytecode.next_bci;
  }
}

MethodProfile* new_profile(const Method& method) {
  size_t branches = 0;
  size_t caches = 0;
  for_each_site(method.code, [&](int /*bci*/, bool is_branch, bool is_cached) {
    branches += is_branch;
    caches += is_cached;
  });

  MetadataArena& arena = method.holder->loader->metadata;
  auto* profile = arena.create<MethodProfile>();
  profile->notes = arena.create_array<uint8_t>(method.code.size());
  profile->loop_countdown = MethodProfile::loop_period();
  if (branches + caches == 0) return profile;

  profile->branches = arena.create_array<BranchProfile>(branches);
  profile->caches = arena.create_array<InlineCache>(caches);
  branches = caches = 0;
  for_each_site(method.code, [&](int bci, bool is_branch, bool is_cached) {
    if (is_branch) profile->branches[branches++].bci = bci;
    if (is_cached) profile->caches[caches++].bci = bci;
  });
  return profile;
}

template <typename Site>
Site& site_at(std::span<Site> sites, uint32_t bci) {
  const auto found =
      std::partition_point(sites.begin(), sites.end(), [&](Site& site) { return site.bci < bci; });
  CHECK(found != sites.end() && found->bci == bci);
  return *found;
}

SpinLock cache_filling;  // taken once for each entry

}  // namespace

InlineCache::State InlineCache::state() const {
  if (misses != 0) return State::Megamorphic;
  if (entries[1].receiver.load(std::memory_order_acquire)) return State::Polymorphic;
  return entries[0].receiver.load(std::memory_order_acquire) ? State::Monomorphic : State::Empty;
}

void InlineCache::record(Class& receiver, Method* target) {
  if (try_record(receiver)) return;
  const SpinLock::Guard guard(cache_filling);
  if (try_record(receiver)) return;
  Entry& entry = entries[entries[0].receiver.load(std::memory_order_relaxed) ? 1 : 0];
  entry.target = target;
  entry.hits = 1;
  entry.receiver.store(&receiver, std::memory_order_release);
}

MethodProfile& MethodProfile::of(Method& method) {
  MethodProfile* existing = method.profile.load(std::memory_order_acquire);
  if (existing) return *existing;
  MethodProfile* created = new_profile(method);
  return method.profile.compare_exchange_strong(existing, created) ? *created : *existing;
}

int32_t MethodProfile::loop_period() {
  const int64_t iterations = int64_t{options.jit.count} * tuning::kIterationsPerCall;
  return static_cast<int32_t>(std::clamp<int64_t>(iterations, tuning::kFewestLoopIterations, INT32_MAX));
}

BranchProfile& MethodProfile::branch_at(int bci) { return site_at(branches, bci); }
InlineCache& MethodProfile::cache_at(int bci) { return site_at(caches, bci); }

}  // namespace tamp
