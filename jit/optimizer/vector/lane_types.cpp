#include "jit/optimizer/vector/lane_types.h"

#include "jit/optimizer/graph/inference.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using enum LaneType;

constexpr int kAllBits = INT64_WIDTH;

LaneType holding(const Facts& range) {
  if (range.lies_within(Facts::of(Type::Byte))) return I8;
  if (range.lies_within(Facts::between(0, UINT8_MAX))) return U8;
  if (range.lies_within(Facts::of(Type::Short))) return I16;
  if (range.lies_within(Facts::of(Type::Char))) return U16;
  return range.lies_within(Facts::of(Kind::Int)) ? I32 : I64;
}

LaneType holding_both(const Node& first, const Node& second) {
  return holding(either(first.facts, second.facts));
}

LaneType holding_low(int bits) {
  return signed_lane(static_cast<int>(std::bit_ceil<unsigned>((bits + CHAR_BIT - 1) / CHAR_BIT)));
}

LaneType narrower(LaneType preferred, LaneType other) {
  return lane_bytes(other) < lane_bytes(preferred) ? other : preferred;
}

}  // namespace

bool is_truth_value(const Node& node) {
  if (node.kind != Kind::Int) return false;
  if (node.is(Select))
    return node.inputs[2]->is_constant() && node.inputs[3]->is_constant() &&
           (node.inputs[2]->bits | node.inputs[3]->bits) == 1;
  return (node.is(And) || node.is(Or) || node.is(Xor)) && is_truth_value(*node.left()) &&
         is_truth_value(*node.right());
}

bool tests_truth_values(const Node& tested) {
  if (!is_truth_value(*tested.left())) return false;
  return tested.test.relation == Relation::NoCommonBits
             ? is_truth_value(*tested.right())
             : tested.test.relation == Relation::Equal && tested.right()->is_zero();
}

// Users come before what they use. Only a phi's next value is needed whole, whatever its users need.
LaneTypes::LaneTypes(const Graph& graph, const FlatLoop& loop, const Motions& motions,
                     const Variables& variables, std::span<Node* const> tested)
    : loop_(loop), motions_(motions), variables_(variables), demands_(graph), is_mask_(graph), types_(graph) {
  for (const Node* exit : tested) {
    demand_test(*exit);
    demand_mask(loop.conditions.get(exit));
  }
  for (const Block* block : {&loop.before, &loop.inner}) {
    for (const Node* phi : block->phis) {
      if (motions.of(phi).is_recomputable) continue;
      assign(*phi, whole(*phi));
      for (const Node* input : phi->inputs) demand(input, kAllBits);
    }
  }
  const ArenaVector<Node*> nodes = loop.nodes();
  for (const Node* node : backwards(nodes)) visit(*node);
  for (const Variable& variable : variables.all) {
    if (variable.role == Variable::Role::Counter && !motions.of(variable.phi).stride &&
        is_needed(variable.phi))
      assign(*variable.phi, lane_for(variable.phi->kind));
  }
}

LaneType LaneTypes::whole(const Node& value) const {
  return value.is_integer() && variables_.is_partial.get(&value) == 0 ? holding(value.facts)
                                                                      : lane_for(value.kind);
}

LaneType LaneTypes::compared_by(const Node& tested) const {
  const Node &left = *tested.left(), &right = *tested.right();
  if (left.is_floating()) return lane_for(left.kind);
  if (tested.test.relation == Relation::NoCommonBits && right.facts.is_non_negative())
    return holding(right.facts);
  return holding_both(left, right);
}

void LaneTypes::assign(const Node& node, LaneType type) {
  types_[&node] = type;
  widest_bytes_ = std::max(widest_bytes_, lane_bytes(type));
}

void LaneTypes::demand(const Node* value, int bits) {
  demands_[value] = std::max({demands_.get(value), bits, 1});
}

void LaneTypes::demand_mask(const Node* condition) {
  if (condition == nullptr || std::exchange(is_mask_[condition], 1) != 0) return;
  if (!is_truth_value(*condition)) {
    demand(condition, kAllBits);
  } else if (condition->is(Select)) {
    demand_test(*condition);
  } else {
    for (const Node* part : condition->inputs) demand_mask(part);
  }
}

void LaneTypes::demand_test(const Node& tested) {
  if (motions_.of(tested.left()).is_shared() && motions_.of(tested.right()).is_shared()) return;
  for (const Node* operand : tested.inputs.first(2)) {
    if (!tests_truth_values(tested))
      demand(operand, lane_bits(compared_by(tested)));
    else if (!operand->is_constant())
      demand_mask(operand);
  }
  if (!tests_truth_values(tested)) widest_bytes_ = std::max(widest_bytes_, lane_bytes(compared_by(tested)));
}

// What has a stride is made in whichever lanes its user wants.
void LaneTypes::visit(const Node& node) {
  if (writes_memory(node) && !is_field_access(node) && !motions_.of(node.right()).is_shared()) {
    assign(node, lane_for(node.type));
    demand(stored_value(node), lane_bits(of(&node)));
    return demand_mask(loop_.conditions.get(&node));
  }
  if (demands_.get(&node) == 0 || motions_.of(&node).stride || node.inputs.empty()) return;
  if (reads_memory(node) || (node.left()->kind == Kind::Reference && !node.is(Select))) {
    assign(node, lane_for(node.is(ArrayLength) ? Type::Int : node.type));
    return demand_mask(loop_.conditions.get(&node));
  }
  if (node.is(Select)) demand_test(node);
  if (node.is_integer() && (node.is(Select) || node.left()->is_integer()))
    return assign(node, visit_integer(node, std::min(demands_.get(&node), width_of(node.kind))));
  assign(node, lane_for(node.kind));
  if (node.is(Convert) || node.is(RawBits))  // an operand with a stride has no lanes of its own to be counted
    widest_bytes_ = std::max(widest_bytes_, lane_bytes(lane_for(node.left()->kind)));
  for (const Node* input : node.inputs.subspan(node.is(Select) ? 2 : 0)) demand(input, kAllBits);
}

LaneType LaneTypes::visit_integer(const Node& node, int bits) {
  const LaneType low = narrower(whole(node), holding_low(bits));
  bits = std::min(bits, lane_bits(low));
  const auto from_operands = [&](size_t first, int needed, LaneType type) {
    for (const Node* input : node.inputs.subspan(first)) {
      if (!input->is_proof()) demand(input, needed);
    }
    return type;
  };
  const bool has_constant = node.inputs.size() > 1 && node.right()->is_constant();
  if (variables_.is_partial.get(&node) != 0)
    return from_operands(node.is(Select) ? 2 : 0, kAllBits, whole(node));
  switch (node.op) {
    case And:
      if (has_constant && node.right()->integer() >= 0)
        bits = std::min<int>(bits, std::bit_width(node.right()->bits));
      return from_operands(0, bits, low);
    case Add:
    case Subtract:
    case Multiply:
    case Negate:
    case Or:
    case Xor:
    case Refine:
    case Convert: return from_operands(0, bits, low);
    case Narrow: return from_operands(0, std::min(bits, lane_bits(lane_for(node.type))), low);
    case Select: return from_operands(2, bits, low);
    case Min:
    case Max: return from_operands(0, kAllBits, holding_both(*node.left(), *node.right()));
    case Abs: return from_operands(0, kAllBits, holding_both(*node.left(), node));
    case ShiftLeft:
      if (has_constant) return from_operands(0, bits, low);
      break;
    case ShiftRight:
    case ShiftRightUnsigned:
      if (has_constant) return visit_right_shift(node, bits);
      break;
    case Divide:
    case Remainder:  // ints are divided as doubles
      if (!has_constant) widest_bytes_ = sizeof(jdouble);
      break;
    default: break;
  }
  return from_operands(0, kAllBits, lane_for(node.left()->kind));
}

LaneType LaneTypes::visit_right_shift(const Node& node, int bits) {
  const Node& value = *node.left();
  const int width = width_of(node.kind);
  bits = std::min(bits + static_cast<int>(node.right()->integer() & (width - 1)), width);
  demand(&value, bits);
  const bool shifts_zeros_into_negative = node.is(ShiftRightUnsigned) && !value.facts.is_non_negative();
  return narrower(shifts_zeros_into_negative ? lane_for(node.kind) : holding(value.facts), holding_low(bits));
}

}  // namespace tamp::jit::optimizer
