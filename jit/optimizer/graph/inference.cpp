#include "jit/optimizer/graph/inference.h"

#include <algorithm>
#include <bit>

#include "runtime/meta/class.h"
#include "runtime/meta/method.h"
#include "runtime/vm/class_library.h"

namespace tamp::jit::optimizer {
namespace {

using Wide = __int128;

// A range that does not fit has wrapped round, and says nothing.
Facts spanning(Kind kind, std::initializer_list<Wide> ends) {
  const Facts all = Facts::of(kind);
  const auto [low, high] = std::minmax(ends);
  return low >= all.low && high <= all.high ? Facts::between(low, high) : all;
}

Wide magnitude(const Facts& value) { return std::max(-Wide{value.low}, Wide{value.high}); }

Facts infer_shift(const Node& node, const Facts& value, const Facts& count) {
  const int mask = width_of(node.kind) - 1;
  const bool is_fixed = count.low == count.high;
  const int bits = is_fixed ? static_cast<int>(count.low & mask) : 0;
  if (node.is(Opcode::ShiftLeft))
    return is_fixed ? spanning(node.kind, {value.low * (Wide{1} << bits), value.high * (Wide{1} << bits)})
                    : Facts{};
  if (node.is(Opcode::ShiftRightUnsigned) && !value.is_non_negative())
    return bits > 0 ? Facts::between(0, Facts::of(node.kind).high >> (bits - 1)) : Facts{};
  return is_fixed ? Facts::between(value.low >> bits, value.high >> bits)
                  : spanning(node.kind, {value.low, value.high, 0});
}

Facts infer_bitwise(const Node& node, const Facts& a, const Facts& b) {
  if (node.is(Opcode::And) && (a.is_non_negative() || b.is_non_negative()))
    return Facts::between(
        0, std::min(a.is_non_negative() ? a.high : INT64_MAX, b.is_non_negative() ? b.high : INT64_MAX));
  if (!a.is_non_negative() || !b.is_non_negative()) return {};
  return spanning(node.kind, {0, (Wide{1} << std::bit_width(static_cast<uint64_t>(a.high | b.high))) - 1});
}

Facts infer_integer(const Node& node, const Facts& a, const Facts& b) {
  using enum Opcode;
  const Wide low = a.low, high = a.high;
  switch (node.op) {
    case Add: return spanning(node.kind, {low + b.low, high + b.high});
    case Subtract: return spanning(node.kind, {low - b.high, high - b.low});
    case Multiply: return spanning(node.kind, {low * b.low, low * b.high, high * b.low, high * b.high});
    case Negate: return spanning(node.kind, {-low, -high});
    case Divide: {
      if (b.low < 0) return spanning(node.kind, {-magnitude(a), magnitude(a)});
      const int64_t least = std::max<int64_t>(b.low, 1);
      return spanning(node.kind, {low / least, high / least, 0});
    }
    case Remainder: {
      const Wide most = std::max<Wide>(magnitude(b) - 1, 0);
      return spanning(node.kind, {std::clamp<Wide>(low, -most, 0), std::clamp<Wide>(high, 0, most)});
    }
    case And:
    case Or:
    case Xor: return infer_bitwise(node, a, b);
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightUnsigned: return infer_shift(node, a, b);
    case Min: return Facts::between(std::min(a.low, b.low), std::min(a.high, b.high));
    case Max: return Facts::between(std::max(a.low, b.low), std::max(a.high, b.high));
    case Abs: return spanning(node.kind, {0, magnitude(a)});
    case BitCount:
    case LeadingZeros:
    case TrailingZeros: return Facts::between(0, width_of(node.left()->kind));
    case Compare: return Facts::between(-1, 1);
    case Convert: return node.left()->is_integer() ? spanning(node.kind, {low, high}) : Facts{};
    case Narrow: return a.lies_within(Facts::of(node.type)) ? a : Facts::of(node.type);
    case ArrayLength: return Facts::between(0, INT32_MAX - 2);
    case CompareAndSet:
    case BytesEqual: return Facts::of(Type::Boolean);
    default: return {};
  }
}

// A null has every type.
Facts common_facts(std::span<Node* const> values, const Node& chooser) {
  std::optional<Facts> common;
  bool may_be_null = false;
  for (Node* value : values) {
    value = current(value);
    if (value->kind == Kind::Reference && value->is_zero())
      may_be_null = true;
    else if (value != &chooser)
      common = common ? either(*common, value->facts) : value->facts;
  }
  if (common && may_be_null) common->non_null = false;
  return common.value_or(Facts{});
}

// Whether an object that is not null is an instance.
std::optional<bool> is_instance(const Facts& object, const Class& type) {
  if (const std::optional<bool> known = object.known_type().is_instance_of(type)) return known;
  if (object.type == nullptr || object.type->innermost_element().is_interface() ||
      type.innermost_element().is_interface())
    return std::nullopt;
  return type.is_subtype_of(*object.type) ? std::nullopt : std::optional(false);
}

std::optional<bool> has_class(const Facts& object, const Class& type) {
  if (object.is_exact) return object.type == &type;
  return object.type == nullptr || type.is_subtype_of(*object.type) ? std::nullopt : std::optional(false);
}

std::optional<bool> test_object(Node* object, const Facts& facts, bool if_null,
                                std::optional<bool> otherwise) {
  if (unrefined(object)->is_zero()) return if_null;
  return facts.non_null || otherwise == if_null ? otherwise : std::nullopt;
}

std::optional<bool> are_same_object(Node* left, Node* right, const Facts& a, const Facts& b) {
  if (left == right) return true;
  if ((left->is_zero() && b.non_null) || (right->is_zero() && a.non_null)) return false;
  const auto is_distinct = [](const Node* value) { return value->is_constant() || value->is_fresh(); };
  if (is_distinct(left) && is_distinct(right)) return false;
  if (a.is_exact && b.is_exact && a.type != b.type && (a.non_null || b.non_null)) return false;
  return std::nullopt;
}

std::optional<bool> can_store(Node* array, Node* element, const Facts& a, const Facts& b) {
  if (element->is_zero() || (element->is(Opcode::LoadElement) && unrefined(element->left()) == array))
    return true;
  const bool is_known = a.is_exact && a.type->component != nullptr;
  return is_known && is_instance(b, *a.type->component) == true ? std::optional(true) : std::nullopt;
}

std::optional<bool> holds(const Node& node, const Facts& a, const Facts& b) {
  Node* left = unrefined(node.left());
  Node* right = unrefined(node.right());
  if (left->is_floating()) return std::nullopt;
  switch (node.test.relation) {
    case Relation::Equal:
      if (left->kind == Kind::Reference) return are_same_object(left, right, a, b);
      if (a.high < b.low || b.high < a.low) return false;
      return left == right || (a.low == a.high && b.low == b.high) ? std::optional(true) : std::nullopt;
    case Relation::Below:
      if (a.high < 0 && b.is_non_negative()) return false;
      if (!a.is_non_negative() || !b.is_non_negative()) return std::nullopt;
      [[fallthrough]];
    case Relation::Less:
      if (left == right || a.low >= b.high) return false;
      return a.high < b.low ? std::optional(true) : std::nullopt;
    case Relation::NoCommonBits:
      if (left->is_constant() && right->is_constant()) return (left->bits & right->bits) == 0;
      return left->is_zero() || right->is_zero() ? std::optional(true) : std::nullopt;
    case Relation::HasClass: return has_class(a, node.klass());
    case Relation::IsNullOrHasClass:
      return test_object(left, a, /*if_null=*/true, has_class(a, node.klass()));
    case Relation::IsInstance: return test_object(left, a, /*if_null=*/false, is_instance(a, node.klass()));
    case Relation::IsNullOrInstance:
      return test_object(left, a, /*if_null=*/true, is_instance(a, node.klass()));
    case Relation::HasNoSubclass:
      return has_class(a, node.klass()) == true ? std::optional(true) : std::nullopt;
    case Relation::CanStore: return can_store(left, right, a, b);
    case Relation::IsNotOverridden:  // linking its class would have failed the assumption
      return a.is_exact && a.type->is_linked() && node.method().no_override.holds() ? std::optional(true)
                                                                                    : std::nullopt;
    case Relation::LessOrEqual: return std::nullopt;
  }
  return std::nullopt;
}

Facts infer_alone(const Node& node, const Facts& left, const Facts& right) {
  switch (node.op) {
    case Opcode::Phi: return common_facts(node.inputs, node);
    case Opcode::Select: return common_facts(node.inputs.subspan(2), node);
    case Opcode::Refine: return left;
    case Opcode::GetClass: return Facts::exactly(*library_layout.class_class);
    case Opcode::LoadElement: {
      Class* component = left.type != nullptr ? left.type->component : nullptr;
      if (component == nullptr) return {};
      return component->is_primitive() ? Facts::of(component->type) : Facts::instance_of(*component);
    }
    default: return node.is_integer() ? infer_integer(node, left, right) : Facts{};
  }
}

}  // namespace

Facts infer(const Node& node, const Facts& left, const Facts& right) {
  return both(node.facts, infer_alone(node, left, right));
}

Facts infer(const Node& node) {
  if (node.inputs.empty()) return node.facts;
  return infer(node, node.left()->facts, node.inputs[node.inputs.size() > 1 ? 1 : 0]->facts);
}

std::optional<bool> decide(const Node& node, const Facts& left, const Facts& right) {
  const std::optional<bool> outcome = holds(node, left, right);
  return outcome ? std::optional(*outcome != node.test.is_negated) : std::nullopt;
}

bool adds_exactly(Kind kind, const Facts& value, int64_t offset) {
  const Facts all = Facts::of(kind);
  return Wide{value.low} + offset >= all.low && Wide{value.high} + offset <= all.high;
}

}  // namespace tamp::jit::optimizer
