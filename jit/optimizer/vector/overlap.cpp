#include "jit/optimizer/vector/overlap.h"

#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using Pattern = Access::Pattern;

bool may_alias(const Node& first, const Node& second) {
  if (!writes_memory(first) && !writes_memory(second)) return false;
  if (is_raw_access(first) || is_raw_access(second)) return true;
  Address address = Address::of(first);
  const Address other = Address::of(second);
  address.index = other.index;
  return address.may_alias(other);
}

bool is_known_at_entry(const LoopPlan& plan, const Access& access) {
  return access.pattern != Pattern::Scattered && plan.motions.of(access.node->left()).is_known_at_entry() &&
         (is_field_access(*access.node) || plan.motions.of(access.node->right()).is_known_at_entry()) &&
         access.node->block != &plan.loop.inner;
}

int64_t stride_in_bytes(const Access& access) { return access.stride * access.size(); }

// Two accesses that may touch the same memory, in the order of the program.
struct Pair {
  const Access& earlier;
  const Access& later;

  bool has_one_base() const { return unrefined(earlier.node->left()) == unrefined(later.node->left()); }
  bool moves_together() const { return earlier.size() == later.size() && earlier.stride == later.stride; }
  bool has_one_fixed_place() const { return (earlier.stride == 0) != (later.stride == 0); }
  int direction() const { return earlier.stride < 0 ? -1 : 1; }

  // How far the later may not be ahead of the earlier, in bytes, for those that move together. Both ends are
  // harmless.
  std::pair<int64_t, int64_t> harmful_leads(int lanes) const {
    const int64_t window = std::max<int64_t>(std::abs(stride_in_bytes(earlier)) * lanes, earlier.size());
    if (earlier.stride == 0 || earlier.group.size() > 1 || later.group.size() > 1) {
      if (writes_memory(*earlier.node) == writes_memory(*later.node) || earlier.stride == 0)
        return {-window, window};
    }
    return reads_memory(*later.node) ? std::pair<int64_t, int64_t>(-window, earlier.size())
                                     : std::pair<int64_t, int64_t>(0, window);
  }

  std::optional<int64_t> constant_lead(const Motions& motions) const {
    if (earlier.node->type != later.node->type ||
        is_raw_access(*earlier.node) != is_raw_access(*later.node) || !moves_together())
      return std::nullopt;
    if (is_field_access(*earlier.node) || is_field_access(*later.node))
      return earlier.node->bits == later.node->bits ? std::optional(0) : std::nullopt;
    const std::optional<int64_t> distance = motions.distance(earlier.node->right(), later.node->right());
    return distance ? std::optional(*distance * size_of(earlier.unit()) * direction()) : std::nullopt;
  }

  // Two streams may also keep to each other's gaps.
  bool is_harmful(int64_t lead, int lanes) const {
    const auto [low, high] = harmful_leads(lanes);
    const int64_t stride = std::abs(stride_in_bytes(earlier));
    const int64_t phase = stride != 0 ? std::abs(lead) % stride : 0;
    return lead > low && lead < high && (phase < earlier.size() || phase > stride - earlier.size());
  }
};

template <typename Visit>
void for_each_pair(const LoopPlan& plan, Visit visit) {
  for (auto earlier = plan.accesses.begin(); earlier != plan.accesses.end(); ++earlier) {
    for (auto later = earlier + 1; later != plan.accesses.end(); ++later) {
      if (may_alias(*earlier->node, *later->node)) visit(Pair{*earlier, *later});
    }
  }
}

// The stores to fixed places come last, and in their order.
bool is_tested_at_entry(const LoopPlan& plan, const Pair& pair) {
  const Node &earlier = *pair.earlier.node, &later = *pair.later.node;
  if (!is_known_at_entry(plan, pair.earlier) || !is_known_at_entry(plan, pair.later)) return false;
  if (writes_memory(earlier) && reads_memory(later)) return !is_forwarded(earlier, later);
  return !writes_memory(earlier) || pair.earlier.stride != 0 || pair.later.stride != 0;
}

Node* first_distance(Entry& entry, const Access& from, const Access& to, int direction) {
  Node* start = first_offset(entry, direction > 0 ? from : to);
  Node* end = first_offset(entry, direction > 0 ? to : from);
  return entry.code.compute(Subtract, end, start);
}

Condition has_same_base(Entry& entry, const Pair& pair) {
  Node* base = entry.first(pair.earlier.node->left());
  return {kEqual, base, entry.first(pair.later.node->left())};
}

void require_outside(Entry& entry, const Pair& pair, Node* distance, Node* low, Node* high) {
  const Condition is_same = has_same_base(entry, pair);
  BlockWriter& code = entry.code;
  Node* past_low = code.compute(Subtract, distance, code.compute(Add, low, 1));
  Node* span = code.compute(Add, code.compute(Subtract, high, low), -1);
  entry.require({!kBelow, code.select(is_same, past_low, code.number(-1)), span});
}

}  // namespace

Refusal check_overlaps(LoopPlan& plan) {
  Refusal refusal;
  for (const Access& access : plan.accesses) {
    if (writes_memory(*access.node) && !is_known_at_entry(plan, access))
      refusal = {"it stores at an index that its inner loop has computed", access.node};
  }
  for_each_pair(plan, [&](const Pair& pair) {
    if (!pair.has_one_base()) return;
    if (!is_known_at_entry(plan, pair.earlier) || !is_known_at_entry(plan, pair.later))
      refusal = {"it stores into an array that it also reads at other places; use a second array",
                 pair.later.node};
    const std::optional<int64_t> lead =
        is_tested_at_entry(plan, pair) ? pair.constant_lead(plan.motions) : std::nullopt;
    while (lead && pair.is_harmful(*lead, plan.widest_round()) && plan.lanes > 2 * tuning::kFewestLanes)
      plan.lanes /= 2;
    if (lead && pair.is_harmful(*lead, plan.widest_round()))
      refusal = {"an iteration uses what one just before has stored; store into a second array",
                 pair.later.node};
  });
  return refusal;
}

Node* stop_before_fixed_places(const LoopPlan& plan, Entry& entry, Node* count) {
  for_each_pair(plan, [&](const Pair& pair) {
    if (!is_tested_at_entry(plan, pair) || !pair.has_one_fixed_place()) return;
    const Access& stream = pair.earlier.stride != 0 ? pair.earlier : pair.later;
    const Access& fixed = pair.earlier.stride != 0 ? pair.later : pair.earlier;
    const int64_t stride = std::abs(stride_in_bytes(stream)), size = std::max(stream.size(), fixed.size());
    Node* ahead = first_distance(entry, stream, fixed, stream.stride > 0 ? 1 : -1);
    const Condition is_same = has_same_base(entry, pair);
    const BlockWriter& code = entry.code;
    Node* safe = code.compute(Divide, code.compute(Add, ahead, stride - size), stride);
    count = code.select(
        is_same, code.select({kLess, code.number(-size), ahead}, code.compute(Min, safe, count), count),
        count);
  });
  return count;
}

void require_separate_streams(const LoopPlan& plan, Entry& entry, Node* count) {
  const BlockWriter& code = entry.code;
  for_each_pair(plan, [&](const Pair& pair) {
    if (!is_tested_at_entry(plan, pair) || pair.has_one_fixed_place()) return;
    if (const std::optional<int64_t> lead = pair.constant_lead(plan.motions)) {
      if (pair.is_harmful(*lead, plan.widest_round())) entry.require(!has_same_base(entry, pair));
    } else if (pair.moves_together()) {
      const auto [low, high] = pair.harmful_leads(plan.widest_round());
      require_outside(entry, pair, first_distance(entry, pair.earlier, pair.later, pair.direction()),
                      code.number(low), code.number(high));
    } else {  // all that one touches must lie beside all that the other does
      const auto travel = [&](int64_t stride) {
        return code.compute(Multiply, code.compute(Add, count, -1), stride);
      };
      const int64_t first = stride_in_bytes(pair.earlier), second = stride_in_bytes(pair.later);
      Node* low = code.compute(Add, travel(std::min<int64_t>(first, 0) - std::max<int64_t>(second, 0)),
                               -pair.later.size());
      Node* high = code.compute(Add, travel(std::max<int64_t>(first, 0) - std::min<int64_t>(second, 0)),
                                pair.earlier.size());
      require_outside(entry, pair, first_distance(entry, pair.earlier, pair.later, 1), low, high);
    }
  });
}

ArenaVector<Node*> bases_to_avoid(const LoopPlan& plan, const Node& load) {
  ArenaVector<Node*> bases;
  if (is_known_at_entry(plan, plan.access_for(&load))) return bases;
  for (const Access& other : plan.accesses) {
    Node* base = other.node->left();
    if (may_alias(load, *other.node) && std::ranges::count(bases, base) == 0) bases.push_back(base);
  }
  return bases;
}

}  // namespace tamp::jit::optimizer
