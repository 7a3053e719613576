#include "jit/optimizer/graph/folding.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "runtime/base/arithmetic.h"
#include "runtime/meta/class.h"
#include "runtime/object/object.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

// --- Constants ---

template <typename T>
T value_of(const Node* constant) {
  return Slot{constant->bits}.as<T>();
}

// Calls `visit` with a zero of the C++ type for a kind of number.
template <typename Visit>
auto with_type(Kind kind, Visit visit) {
  switch (kind) {
    case Kind::Int: return visit(jint{});
    case Kind::Long: return visit(jlong{});
    case Kind::Float: return visit(jfloat{});
    default: return visit(jdouble{});
  }
}

template <std::integral T>
std::optional<Slot> evaluate_bits(const Node& node, T a, T b) {
  const auto count = static_cast<jint>(b);
  switch (node.op) {
    case And: return Slot::of<T>(a & b);
    case Or: return Slot::of<T>(a | b);
    case Xor: return Slot::of<T>(a ^ b);
    case ShiftLeft: return Slot::of(java::shl(a, count));
    case ShiftRight: return Slot::of(java::shr(a, count));
    case ShiftRightUnsigned: return Slot::of(java::ushr(a, count));
    case BitCount: return Slot::of(std::popcount(java::bits(a)));
    case LeadingZeros: return Slot::of(std::countl_zero(java::bits(a)));
    case TrailingZeros: return Slot::of(std::countr_zero(java::bits(a)));
    case Narrow: return Slot::of(java::narrow(static_cast<jint>(a), node.type));
    default: return std::nullopt;
  }
}

template <typename From, typename To>
Slot convert(From value) {
  if constexpr (std::floating_point<From> && std::integral<To>)
    return Slot::of(java::truncate<To>(value));
  else
    return Slot::of(static_cast<To>(value));
}

// Min, Max and Abs of integers fold by their ranges.
template <typename T>
std::optional<Slot> evaluate(const Node& node, T a, T b) {
  const bool divides_by_zero = std::integral<T> && b == 0;
  switch (node.op) {
    case Add: return Slot::of(java::add(a, b));
    case Subtract: return Slot::of(java::sub(a, b));
    case Multiply: return Slot::of(java::mul(a, b));
    case Divide: return divides_by_zero ? std::nullopt : std::optional(Slot::of(java::div(a, b)));
    case Remainder: return divides_by_zero ? std::nullopt : std::optional(Slot::of(java::rem(a, b)));
    case Negate: return Slot::of(java::neg(a));
    case Compare: return Slot::of(java::compare(a, b, static_cast<jint>(node.bits)));
    case Convert: return with_type(node.kind, [&]<typename To>(To) { return convert<T, To>(a); });
    case RawBits: return Slot::of(a);
    default:
      if constexpr (std::integral<T>) return evaluate_bits(node, a, b);
      return std::nullopt;
  }
}

Node* fold_constants(Graph& graph, const Node& node) {
  if (node.nature() != Nature::Pure || node.inputs.empty() || node.left()->kind == Kind::Reference)
    return nullptr;
  const Node* second = node.inputs.size() > 1 ? node.right() : node.left();
  if (!node.left()->is_constant() || !second->is_constant()) return nullptr;
  const std::optional<Slot> result = with_type(node.left()->kind, [&]<typename T>(T) {
    return evaluate(node, value_of<T>(node.left()), value_of<T>(second));
  });
  return result ? graph.constant(node.kind, result->bits) : nullptr;
}

// --- Algebra ---

bool commutes(Opcode op) {
  return op == Add || op == Multiply || op == And || op == Or || op == Xor || op == Min || op == Max;
}

// The facts of the old form are still true, but may rest on an input that the new form does not have.
Node* rewrite(Graph& graph, Node& node, Opcode op, Node* left, Node* right) {
  node.op = op;
  node.test = {};
  node.inputs = node.inputs.first(2);
  node.inputs[0] = left;
  node.inputs[1] = right;
  node.facts = Facts::of(node.kind);
  return fold(graph, node);
}

Node* with_constant_operand(Graph& graph, Node& node) {
  Node* value = node.left();
  const int64_t constant = node.right()->integer();
  const auto become = [&](Opcode op, Node* left, int64_t right, Kind kind) {
    return rewrite(graph, node, op, left, graph.integer(kind, right));
  };
  const bool is_power_of_two = constant > 0 && std::has_single_bit(java::bits(constant));
  const int log = std::countr_zero(java::bits(constant));
  const bool divides_by_shifting = is_power_of_two && value->facts.is_non_negative();
  switch (node.op) {
    case Subtract: return become(Add, value, java::neg(constant), node.kind);
    case Add:
      if (const Sum inner = Sum::of(value); inner.base != value)
        return become(Add, inner.base, java::add(inner.offset, constant), node.kind);
      [[fallthrough]];
    case Or:
    case Xor: return constant == 0 ? value : &node;
    case Multiply: return is_power_of_two ? become(ShiftLeft, value, log, Kind::Int) : &node;
    case Divide:
      if (constant == 1) return value;
      return divides_by_shifting ? become(ShiftRight, value, log, Kind::Int) : &node;
    case Remainder: return divides_by_shifting ? become(And, value, constant - 1, node.kind) : &node;
    case And: {
      const bool keeps_low_bits = std::has_single_bit(java::bits(constant) + 1);
      return constant == -1 || (keeps_low_bits && value->facts.lies_within(Facts::between(0, constant)))
                 ? value
                 : &node;
    }
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightUnsigned:
    case RotateLeft: return (constant & (width_of(node.kind) - 1)) == 0 ? value : &node;
    default: return &node;
  }
}

// `x << n | x >>> (width - n)`
bool is_rotation(const Node& up, const Node& down) {
  if (!up.is(ShiftLeft) || !down.is(ShiftRightUnsigned) || up.left() != down.left()) return false;
  const int mask = width_of(up.kind) - 1;
  const Node& count = *down.right();
  if (count.is_constant())
    return up.right()->is_constant() && ((up.right()->integer() + count.integer()) & mask) == 0;
  return count.is(Subtract) && count.right() == up.right() && count.left()->is_constant() &&
         (count.left()->integer() & mask) == 0;
}

Node* simplify_integers(Graph& graph, Node& node) {
  if (commutes(node.op) && node.left()->is_constant()) std::swap(node.inputs[0], node.inputs[1]);
  Node* a = node.left();
  Node* b = node.right();
  if (node.is(Min) || node.is(Max)) {
    if (a->facts.high <= b->facts.low) return node.is(Min) ? a : b;
    if (b->facts.high <= a->facts.low) return node.is(Min) ? b : a;
  }
  if (b->is_constant()) return with_constant_operand(graph, node);
  if (a == b && (node.is(Subtract) || node.is(Xor))) return graph.integer(node.kind, 0);
  if (a == b && (node.is(And) || node.is(Or))) return a;
  if (node.is(Subtract) && a->is(Add) && (a->left() == b || a->right() == b))
    return a->left() == b ? a->right() : a->left();
  if (node.is(Or) && is_rotation(*b, *a)) std::swap(a, b);
  if (node.is(Or) && is_rotation(*a, *b)) return rewrite(graph, node, RotateLeft, a->left(), a->right());
  return &node;
}

// Dividing by a power of two gives the very same bits as multiplying by its reciprocal.
Node* simplify_floating_division(Graph& graph, Node& node) {
  if (!node.right()->is_constant()) return &node;
  return with_type(node.kind, [&]<typename T>(T) {
    const T divisor = value_of<T>(node.right());
    int exponent = 0;
    if (std::abs(std::frexp(divisor, &exponent)) != 0.5 || !std::isnormal(divisor) ||
        !std::isnormal(1 / divisor))
      return &node;
    return rewrite(graph, node, Multiply, node.left(),
                   graph.constant(node.kind, Slot::of<T>(1 / divisor).bits));
  });
}

Node* simplify_array_length(Graph& graph, Node& node) {
  Node* array = unrefined(node.left());
  if (array->is(NewArray)) return array->left();
  if (array->is(CloneArray)) return array->right();
  if (array->is(New) && array->layout().type->is_array())
    return graph.integer(Kind::Int, std::ssize(array->layout().members));
  const bool is_constant_array = array->is_constant() && !array->is_zero() && array->facts.type->is_array();
  return is_constant_array ? graph.integer(Kind::Int, array->object().as_array().length) : &node;
}

// A short array is like any other object of known size.
Node* simplify_new_array(Graph& graph, Node& node) {
  const Node* length = node.left();
  if (!length->is_constant() || length->bits > tuning::kMaxReplacedElements) return &node;
  const Layout& layout = graph.array_layout(node.klass(), static_cast<int>(length->bits));
  node.op = New;
  node.bits = bits_of(&layout);
  node.inputs = graph.zeros_for(layout);
  return &node;
}

// The box of a mask holds `blend(mask, 1, 0)`, and gives the mask back by comparing that with zero.
Node* simplify_lane_comparison(Node& node) {
  const Node& blend = *node.left();
  const auto is_all = [](const Node* vector, uint64_t bits) {
    return vector->is(Broadcast) && vector->left()->is_constant() && vector->left()->bits == bits;
  };
  const bool undoes_blend = node.test == kNotEqual && blend.is(Blend) && blend.vector == node.vector &&
                            !is_floating(node.vector.lane) && is_all(blend.inputs[1], 1) &&
                            is_all(blend.inputs[2], 0) && is_all(node.right(), 0);
  return undoes_blend ? blend.left() : &node;
}

bool says_nothing_new(const Facts& more, const Facts& known) {
  return known.has_type_of(more) && known.lies_within(more) && (known.non_null || !more.non_null);
}

// --- Tests ---

void take_test(Node& node, Test test, Node* left, Node* right, uint64_t bits) {
  node.test = node.test.is_negated ? !test : test;
  node.inputs[0] = current(left);
  node.inputs[1] = current(right);
  node.bits = bits;
}

// `hash & (length - 1)` is in bounds unless the length is zero.
bool is_masked_by_length(const Node& index, Node* length) {
  const Sum mask{length, -1};
  return index.is(And) && length->facts.is_non_negative() &&
         (Sum::of(index.left()) == mask || Sum::of(index.right()) == mask);
}

// A long that is an int plus a small constant. The base of a constant is null.
std::optional<Sum> widened_int(Node* value) {
  const auto [base, offset] = Sum::of(value);
  if (offset != static_cast<jint>(offset)) return std::nullopt;
  if (base == nullptr) return Sum{nullptr, offset};
  return base->is(Convert) && base->left()->kind == Kind::Int ? std::optional(Sum{base->left(), offset})
                                                              : std::nullopt;
}

// The guards in front of a loop are written in 64 bits, and most of them only compare two ints.
void narrow_comparison(Graph& graph, Node& node) {
  const std::optional<Sum> a = widened_int(node.left()), b = widened_int(node.right());
  if (!a || !b || (a->base == nullptr && b->base == nullptr)) return;
  const int64_t gap = b->offset - a->offset;  // a < b + gap
  if (a->base != nullptr && b->base != nullptr) {
    if (gap == 0) take_test(node, kLess, a->base, b->base, 0);
    if (gap == 1) take_test(node, kNotLess, b->base, a->base, 0);
  } else if (gap > INT32_MIN && gap <= INT32_MAX) {
    take_test(node, kLess, a->base != nullptr ? a->base : graph.integer(Kind::Int, -gap),
              b->base != nullptr ? b->base : graph.integer(Kind::Int, gap), 0);
  }
}

// `compare(a, b) < 0` is `a < b`.
void look_through_comparison(Node& node) {
  const bool is_mirrored = node.left()->is_zero();
  const Node& outcome = *node.inputs[is_mirrored ? 1 : 0];
  if (!outcome.is(Compare) || !outcome.left()->is_integer() || !node.inputs[is_mirrored ? 0 : 1]->is_zero())
    return;
  take_test(node, {node.test.relation}, outcome.inputs[is_mirrored ? 1 : 0],
            outcome.inputs[is_mirrored ? 0 : 1], 0);
}

// Puts the constant of an equality on the right, and looks through values that only hold an outcome.
void simplify_test(Graph& graph, Node& node) {
  if (node.test.relation == Relation::Less || node.test.relation == Relation::Equal)
    look_through_comparison(node);
  if (node.test.relation == Relation::Below && is_masked_by_length(*node.left(), node.right()))
    take_test(node, kNotEqual, node.right(), graph.integer(node.right()->kind, 0), 0);
  if (node.test.relation == Relation::Less && node.left()->kind == Kind::Long) narrow_comparison(graph, node);
  if (node.test.relation != Relation::Equal) return;
  if (node.left()->is_constant()) std::swap(node.inputs[0], node.inputs[1]);
  const Node& left = *node.left();
  const Node* right = node.right();
  if (!right->is_constant() || right->is_floating()) return;
  if (left.is(Select) && left.inputs[2]->is_constant() && left.inputs[3]->is_constant() &&
      (left.inputs[2] == right) != (left.inputs[3] == right)) {
    take_test(node, left.inputs[2] == right ? left.test : !left.test, left.left(), left.right(), left.bits);
  } else if (right->is_zero() && left.is(And)) {
    take_test(node, {Relation::NoCommonBits}, left.left(), left.right(), 0);
  } else if (right->is_zero() && left.is(Remainder) && left.right()->is_constant() &&
             std::has_single_bit(left.right()->bits)) {
    take_test(node, {Relation::NoCommonBits}, left.left(), graph.constant(left.kind, left.right()->bits - 1),
              0);
  } else if (left.is(GetClass) && right->facts.type == library_layout.class_class) {
    take_test(node, {Relation::HasClass}, left.left(), graph.null(),
              bits_of(&class_of_mirror(right->object())));
  }
}

Node* simplify_choice(Graph& graph, Node& node) {
  simplify_test(graph, node);
  const std::optional<bool> outcome = decide(node);
  if (node.is(Select) && (outcome || node.inputs[2] == node.inputs[3]))
    return node.inputs[outcome == true ? 2 : 3];
  if (node.is(Select) && node.is_integer() && node.test.relation == Relation::Less &&
      std::is_permutation(&node.inputs[0], &node.inputs[2], &node.inputs[2])) {
    const bool takes_less = (node.inputs[2] == node.left()) != node.test.is_negated;
    return rewrite(graph, node, takes_less ? Min : Max, node.left(), node.right());
  }
  if (node.is(Guard) && outcome == true)
    node = {.op = Proof, .id = node.id, .block = node.block, .inputs = node.inputs};
  return &node;
}

Node* simplify_conversion(Node& node) {
  const auto was_widened = [&](const Node* value) {
    return value->is(Convert) && value->left()->kind == node.kind;
  };
  Node* value = node.left();
  if (node.kind == Kind::Int && value->kind == Kind::Long && was_widened(value)) return value->left();
  // A double has more than twice a float's digits, so rounding the root twice does no harm.
  if (node.kind == Kind::Float && value->is(SquareRoot) && was_widened(value->left())) {
    node.op = SquareRoot;
    node.inputs[0] = value->left()->left();
  }
  return &node;
}

Node* simplify(Graph& graph, Node& node) {
  if (node.has_test()) return simplify_choice(graph, node);
  if (node.is(NewArray)) return simplify_new_array(graph, node);
  if (node.nature() != Nature::Pure || node.inputs.empty()) return &node;
  Node* value = node.left();
  switch (node.op) {
    case Refine: return value->is_constant() || says_nothing_new(node.facts, value->facts) ? value : &node;
    case Narrow: return value->facts.lies_within(Facts::of(node.type)) ? value : &node;
    case Abs: return node.is_integer() && value->facts.is_non_negative() ? value : &node;
    case RawBits: return value->is(RawBits) && value->left()->kind == node.kind ? value->left() : &node;
    case Convert: return simplify_conversion(node);
    case UnboxVector: {
      const Node& box = *unrefined(value);
      return box.is(New) && box.bits == node.bits ? box.left() : &node;
    }
    case CompareLanes: return simplify_lane_comparison(node);
    case ArrayLength: return simplify_array_length(graph, node);
    case GetClass:
      return value->facts.is_exact ? graph.constant(Kind::Reference, bits_of(value->facts.type->mirror))
                                   : &node;
    default:
      if (node.is(Divide) && node.is_floating()) return simplify_floating_division(graph, node);
      return node.is_integer() && node.inputs.size() > 1 && !node.is(Compare) ? simplify_integers(graph, node)
                                                                              : &node;
  }
}

}  // namespace

Node* fold(Graph& graph, Node& node) {
  if (Node* constant = fold_constants(graph, node)) return constant;
  if (Node* simpler = simplify(graph, node); simpler != &node) return current(simpler);
  node.facts = infer(node);
  const bool has_one_value = node.is_integer() && node.facts.low == node.facts.high;
  return has_one_value && node.nature() != Nature::Effect ? graph.integer(node.kind, node.facts.low) : &node;
}

Node* append_folded(Graph& graph, Block& block, const Node& model, std::initializer_list<Node*> inputs) {
  Node* node = graph.create(model, inputs);
  Node* folded = fold(graph, *node);
  return folded == node ? block.append(node) : folded;
}

}  // namespace tamp::jit::optimizer
