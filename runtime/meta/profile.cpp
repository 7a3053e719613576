// Lays out a method's profile from its bytecode, and keeps its inline caches.
#include "runtime/meta/profile.h"

#include <algorithm>
#include <bit>
#include <memory>

#include "runtime/base/check.h"
#include "runtime/base/options.h"
#include "runtime/classfile/instruction_length.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/method.h"

namespace tamp {
namespace {

bool has_cache(const Method& method, Op op) {
  if (op == Op::invokespecial) return method.holder->is_interface();  // it checks its receiver
  return op == Op::invokevirtual || op == Op::invokeinterface || op == Op::checkcast || op == Op:: instanceof
      || op == Op::aastore;
}

template <typename Site>
std::span<Site> new_sites(MetadataArena& arena, std::span<const uint16_t> bcis) {
  if (bcis.empty()) return {};
  const std::span<Site> sites = arena.create_array<Site>(bcis.size());
  for (size_t i = 0; i < bcis.size(); i++) sites[i].bci = bcis[i];
  return sites;
}

MethodProfile* new_profile(const Method& method) {
  // Every bci is written down, and kept by moving on: a branch here would mostly be mispredicted.
  const size_t size = method.code.size();
  const auto bcis = std::make_unique_for_overwrite<uint16_t[]>(2 * size);
  uint16_t* branches_end = &bcis[0];
  uint16_t* caches_end = &bcis[size];
  for (int bci = 0; bci < static_cast<int>(size); bci = bci_after(method.code, bci)) {
    const auto op = static_cast<Op>(method.code[bci]);
    *branches_end = *caches_end = bci;
    branches_end += info(op).flow == Flow::Branch;
    caches_end += has_cache(method, op);
  }

  MetadataArena& arena = method.metadata();
  return arena.create<MethodProfile>(MethodProfile{
      .branches = new_sites<BranchProfile>(arena, {&bcis[0], branches_end}),
      .caches = new_sites<InlineCache>(arena, {&bcis[size], caches_end}),
      .notes = {static_cast<uint8_t*>(arena.allocate(size)), size},
      .loop_countdown = MethodProfile::loop_period(),
  });
}

template <typename Site>
Site& site_at(std::span<Site> sites, uint32_t bci) {
  const auto found =
      std::partition_point(sites.begin(), sites.end(), [&](Site& site) { return site.bci < bci; });
  CHECK(found != sites.end() && found->bci == bci);
  return *found;
}

SpinLock cache_filling;  // taken once for each entry

template <int kEntry>
void evict(void* site) {
  auto& cache = *static_cast<InlineCache*>(site);
  cache.entries[kEntry].receiver = nullptr;
  cache.entries[kEntry].hits = 0;
  cache.evictions++;
}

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
  const bool takes_second = entries[0].receiver.load(std::memory_order_relaxed) != nullptr;
  Entry& entry = entries[takes_second ? 1 : 0];
  entry.target = target;
  entry.hits = 1;
  entry.receiver.store(&receiver, std::memory_order_release);
  link_weakly(this, &receiver, takes_second ? evict<1> : evict<0>);
}

MethodProfile& MethodProfile::of(Method& method) {
  MethodProfile* existing = method.profile.load(std::memory_order_acquire);
  if (existing) return *existing;
  MethodProfile* created = new_profile(method);
  return method.profile.compare_exchange_strong(existing, created) ? *created : *existing;
}

int32_t MethodProfile::loop_period() {
  if (options.jit.stress.osr) return 1;
  const int64_t iterations = int64_t{options.jit.count} * tuning::kIterationsPerCall;
  return static_cast<int32_t>(std::clamp<int64_t>(iterations, tuning::kFewestLoopIterations, INT32_MAX));
}

// The predictor expects the usual way, or the last outcome, or that of some runs before. The history is too
// short to give a rate, so it only says how much better the third does than the second.
float BranchProfile::miss_rate() const {
  constexpr int kLongestPeriod = 32;
  const float total = static_cast<float>(taken) + static_cast<float>(not_taken);
  if (total < UINT64_WIDTH) return 0;
  const auto recent_rate = [&](int period) {
    const int misses = std::popcount((history ^ history >> period) << period);
    return static_cast<float>(misses + 1) / static_cast<float>(UINT64_WIDTH - period);
  };
  float least = recent_rate(1);
  for (int period = 2; period <= kLongestPeriod; period++) least = std::min(least, recent_rate(period));
  const float misses_by_period = static_cast<float>(changes) * least / recent_rate(1);
  return std::min(static_cast<float>(std::min(taken, not_taken)), misses_by_period) / total;
}

BranchProfile& MethodProfile::branch_at(int bci) { return site_at(branches, bci); }
InlineCache& MethodProfile::cache_at(int bci) { return site_at(caches, bci); }

}  // namespace tamp
