#include "jit/optimizer/passes/knowledge.h"

#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/optimizer_tuning.h"

namespace tamp::jit::optimizer {
namespace {

// A value that is tested again and again, as in a long chain of cases, would make each question slower.
constexpr int kMostItemsConsulted = 12;

}  // namespace

void Knowledge::enter(Block& block) {
  for (; !items_.empty() && !items_.back()->since->dominates(block); items_.pop_back())
    known_[items_.back()->value] = items_.back()->older;
  block_ = &block;
}

// --- Learning ---

void Knowledge::add(Node* value, Item item) {
  item.value = unrefined(value);
  item.since = block_;
  item.older = known_[item.value];
  known_[item.value] = items_.emplace_back(arena().create(item));
}

// Adding a constant maps the numbers one to one, so a range for the sum gives one for its base.
void Knowledge::learn_facts(Node* value, const Facts& facts) {
  if (value->is_constant()) return;
  const Facts old = facts_of(value);
  if (const Facts more = both(old, facts); more != old)
    add(value, {.says = Item::Says::Facts, .facts = more});
  if (value->kind != Kind::Int) return;
  const Facts range = both(old, facts);
  if (const auto [base, offset] = Sum::of(value); base != value && adds_exactly(Kind::Int, range, -offset))
    learn_facts(base, Facts::between(range.low - offset, range.high - offset));
}

void Knowledge::learn_at_most(Node* value, Node* bound, int64_t offset) {
  if (value->kind != Kind::Int) return;
  const Sum lower = exact_sum(value);
  const Sum upper = exact_sum(bound);
  if (lower.base != nullptr && upper.base != nullptr)
    add(lower.base,
        {.says = Item::Says::AtMost, .bound = upper.base, .offset = upper.offset + offset - lower.offset});
}

// lower + gap <= upper
void Knowledge::learn_order(Node* lower, Node* upper, int gap) {
  const int64_t low = facts_of(lower).low, high = facts_of(upper).high;
  if (high != INT64_MIN) learn_facts(lower, Facts::between(INT64_MIN, high - gap));
  if (low != INT64_MAX) learn_facts(upper, Facts::between(low + gap, INT64_MAX));
  learn_at_most(lower, upper, -gap);
}

void Knowledge::learn_difference(Node* value, const Node* constant) {
  if (value->kind == Kind::Reference && constant->is_zero()) learn_facts(value, {.non_null = true});
  const Facts range = facts_of(value);
  if (!value->is_integer() || range.low == range.high) return;
  if (range.low == constant->integer()) learn_facts(value, Facts::between(range.low + 1, range.high));
  if (range.high == constant->integer()) learn_facts(value, Facts::between(range.low, range.high - 1));
}

void Knowledge::learn_outcome(const Node& test, bool outcome) {
  Node* left = current(test.left());
  Node* right = current(test.right());
  const bool holds = outcome != test.test.is_negated;
  add(left, {.says = Item::Says::Outcome, .test = &test, .holds = holds});
  if (left->is_floating()) return;
  switch (test.test.relation) {
    case Relation::Equal:
      if (!holds && right->is_constant()) learn_difference(left, right);
      if (holds && left->is_integer()) {
        learn_order(left, right, 0);
        learn_order(right, left, 0);
      }
      return;
    case Relation::Less: return holds ? learn_order(left, right, 1) : learn_order(right, left, 0);
    case Relation::Below:
      if (!holds || !facts_of(right).is_non_negative()) return;
      learn_facts(left, Facts::between(0, INT64_MAX));
      return learn_order(left, right, 1);
    case Relation::HasClass:
    case Relation::IsInstance:
      if (holds) {
        const bool is_exact = test.test.relation == Relation::HasClass;
        learn_facts(left, is_exact ? Facts::exactly(test.klass())
                                   : both(Facts::instance_of(test.klass()), {.non_null = true}));
      }
      return;
    default: return;
  }
}

// --- Answering ---

void Knowledge::rely_on(const Item& item) {
  if (basis_ == nullptr || basis_->index < item.since->index) basis_ = item.since;
}

// The newest facts include the older ones.
Facts Knowledge::facts_of(Node* value, int depth) {
  value = current(value);
  Facts facts = value->facts;
  if (depth > 0 && value->nature() == Nature::Pure && value->is_integer() && !value->inputs.empty() &&
      !value->is(Opcode::Select)) {
    const Facts left = facts_of(value->left(), depth - 1);
    facts = infer(*value, left, value->inputs.size() > 1 ? facts_of(value->right(), depth - 1) : left);
  }
  int count = 0;
  for (const Item* item = known_.get(unrefined(value)); item != nullptr && count++ < kMostItemsConsulted;
       item = item->older) {
    if (item->says != Item::Says::Facts) continue;
    rely_on(*item);
    return both(facts, item->facts);
  }
  return facts;
}

Sum Knowledge::exact_sum(Node* value) {
  value = unrefined(value);
  const Sum sum = Sum::of(value);
  if (sum.base == nullptr || sum.base == value) return sum;
  return adds_exactly(Kind::Int, facts_of(sum.base), sum.offset) ? Sum{unrefined(sum.base), sum.offset}
                                                                 : Sum{value, 0};
}

// What follows from the operation that makes the value.
bool Knowledge::is_made_at_most(const Node& value, Node* bound, int64_t offset, int steps) {
  const auto operand_is = [&](int index, int64_t slack = 0) {
    return is_at_most(value.inputs[index], bound, offset + slack, steps);
  };
  const auto is_natural = [&](int index) { return facts_of(value.inputs[index]).is_non_negative(); };
  switch (value.op) {
    case Opcode::Min: return operand_is(0) || operand_is(1);
    case Opcode::And: return (is_natural(0) && operand_is(0)) || (is_natural(1) && operand_is(1));
    case Opcode::Remainder: return is_natural(1) && operand_is(1, 1);
    case Opcode::ShiftRight:
    case Opcode::ShiftRightUnsigned: return is_natural(0) && operand_is(0);
    case Opcode::Subtract: {
      const Facts taken = facts_of(value.right());
      return taken.is_non_negative() && adds_exactly(Kind::Int, facts_of(value.left()), -taken.high) &&
             operand_is(0, taken.low);
    }
    default: return false;
  }
}

// value <= bound + offset
bool Knowledge::is_at_most(Node* value, Node* bound, int64_t offset, int steps) {
  if (facts_of(value).high <= facts_of(bound).low + offset) return true;
  const Sum lower = exact_sum(value);
  const Sum upper = exact_sum(bound);
  offset += upper.offset - lower.offset;
  if (lower.base == upper.base) return offset >= 0;
  if (steps == 0 || lower.base == nullptr || upper.base == nullptr) return false;
  int count = 0;
  for (const Item* item = known_.get(lower.base); item != nullptr && count++ < kMostItemsConsulted;
       item = item->older) {
    if (item->says != Item::Says::AtMost ||
        !is_at_most(item->bound, upper.base, offset - item->offset, steps - 1))
      continue;
    rely_on(*item);
    return true;
  }
  return is_made_at_most(*lower.base, upper.base, offset, steps - 1);
}

std::optional<bool> Knowledge::decide_order(Relation relation, Node* left, Node* right) {
  const auto is_less = [&](Node* a, Node* b) { return is_at_most(a, b, -1, tuning::kMaxProofSteps); };
  switch (relation) {
    case Relation::Equal:
      return is_less(left, right) || is_less(right, left) ? std::optional(false) : std::nullopt;
    case Relation::Below:
      return facts_of(left).is_non_negative() && is_less(left, right) ? std::optional(true) : std::nullopt;
    case Relation::NoCommonBits: return std::nullopt;
    default:
      if (is_less(left, right)) return true;
      return is_at_most(right, left, 0, tuning::kMaxProofSteps) ? std::optional(false) : std::nullopt;
  }
}

std::optional<bool> Knowledge::decide(const Node& test) {
  Node* left = current(test.left());
  Node* right = current(test.right());
  int count = 0;
  for (const Item* item = known_.get(unrefined(left)); item != nullptr && count++ < kMostItemsConsulted;
       item = item->older) {
    if (item->says != Item::Says::Outcome) continue;
    const Node& earlier = *item->test;
    if (earlier.test.relation != test.test.relation || earlier.bits != test.bits ||
        unrefined(earlier.right()) != unrefined(right))
      continue;
    rely_on(*item);
    return item->holds != test.test.is_negated;
  }
  if (const std::optional<bool> outcome = optimizer::decide(test, facts_of(left), facts_of(right)))
    return outcome;
  const std::optional<bool> holds =
      left->kind == Kind::Int ? decide_order(test.test.relation, left, right) : std::nullopt;
  return holds ? std::optional(*holds != test.test.is_negated) : std::nullopt;
}

}  // namespace tamp::jit::optimizer
