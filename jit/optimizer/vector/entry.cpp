#include "jit/optimizer/vector/entry.h"

#include "runtime/meta/field.h"

namespace tamp::jit::optimizer {

using enum Opcode;

// Facts may rest on a branch that the copy does not wait for, but those of a load come from its type.
Node* copy_scalar(const BlockWriter& code, const Node& node, std::span<Node* const> operands) {
  if (node.is(Refine)) return operands.front();
  ArenaVector<Node*> inputs(operands.begin(), operands.end());
  if (inputs.size() < node.inputs.size()) inputs.push_back(code.add({.op = Anchor}));
  return code.add({.op = node.op,
                   .kind = node.kind,
                   .type = node.type,
                   .test = node.test,
                   .bits = node.bits,
                   .position = node.position,
                   .facts = reads_memory(node) ? Facts::of(node.type) : Facts{}},
                  inputs);
}

Condition is_far_from_overflow(const BlockWriter& code, Node* value) {
  constexpr int64_t kMargin = 2 * int64_t{tuning::kLongestLaneStride} * tuning::kVectorIterationsBetweenPolls;
  const int64_t furthest = value->kind == Kind::Int ? INT32_MAX - kMargin : INT64_MAX / 4;
  return {kBelow, code.compute(Add, code.convert(Kind::Long, value), furthest), code.number(2 * furthest)};
}

Entry::Entry(const LoopPlan& plan, const BlockWriter& writer, std::span<Node* const> starts)
    : code(writer), plan_(plan), firsts_(writer.graph) {
  for (size_t i = 0; i < plan.variables.all.size(); i++) firsts_[plan.variables.all[i].phi] = starts[i];
}

void Entry::require_facts(Node* object, const Facts& facts) {
  Node* null = code.graph.null();
  if (facts.non_null) require({kNotEqual, object, null});
  if (!object->facts.has_type_of(facts))
    require({{facts.is_exact ? Relation::IsNullOrHasClass : Relation::IsNullOrInstance},
             object,
             null,
             bits_of(facts.type)});
}

// The loop might never have come to a load, a division or a cast, so they are checked again here.
Node* Entry::first(Node* node) {
  if (!plan_.loop.contains(*node)) return node;
  if (firsts_.get(node) != nullptr) return firsts_.get(node);
  ArenaVector<Node*> operands;
  for (Node* input : node->inputs) {
    if (!input->is_proof()) operands.push_back(first(input));
  }
  if (widens_counter(plan_, *node)) require(is_far_from_overflow(code, operands[0]));
  if (operands.size() < node->inputs.size() && plan_.loop.contains(*node->inputs.back())) {
    if (node->is(LoadElement))
      require({kBelow, operands[1], code.add({.op = ArrayLength, .kind = Kind::Int}, {operands[0]})});
    if (node->is(Refine) && node->kind == Kind::Reference) require_facts(operands[0], node->facts);
    if (node->is(Divide) || node->is(Remainder))
      require({kNotEqual, operands[1], code.graph.integer(node->kind, 0)});
  }
  Node* value = copy_scalar(code, *node, operands);
  return firsts_[node] = value;
}

void Entry::require(const Condition& condition, int iterations_before_retry) {
  Node* const wait[] = {code.number(iterations_before_retry)};
  refusals.add(code.at(code.fork(condition, 1 - tuning::kExceptionChance)), wait);
}

// `left < right + slack`. A side that moves towards the other fails before it can wrap round.
Node* Entry::iterations_while_less(Node* left, Node* right, int slack, Node* count) {
  const int64_t left_stride = plan_.motions.of(left).stride.value_or(0),
                right_stride = plan_.motions.of(right).stride.value_or(0);
  left = first(left);
  right = first(right);
  if (left_stride < 0 || left->kind == Kind::Long) require(is_far_from_overflow(code, left));
  if (right_stride > 0 || right->kind == Kind::Long) require(is_far_from_overflow(code, right));
  Node* gap = code.compute(
      Add, code.compute(Subtract, code.convert(Kind::Long, right), code.convert(Kind::Long, left)), slack);
  const int64_t rate = left_stride - right_stride;
  if (rate > 0) return code.compute(Min, code.compute(Divide, code.compute(Add, gap, rate - 1), rate), count);
  require({kLess, code.number(0), gap});
  return count;
}

Node* Entry::iterations_before(const Node& exit, Node* count) {
  Node *left = exit.left(), *right = exit.right();
  if (exit.test == kBelow) count = iterations_while_less(code.graph.integer(left->kind, 0), left, 1, count);
  const bool is_reversed = exit.test == kNotEqual
                               ? plan_.motions.of(left).stride < plan_.motions.of(right).stride
                               : exit.test == kNotLess;
  if (is_reversed) std::swap(left, right);
  return iterations_while_less(left, right, exit.test == kNotLess ? 1 : 0, count);
}

Node* Entry::count_iterations(int limit) {
  Node* count = code.number(limit);
  for (const Node* exit : plan_.loop.nodes()) {
    if (!exit->is(Guard)) continue;
    if (plan_.test_for(*exit) == ExitTest::AtEntry) {
      Node* left = first(exit->left());
      require({exit->test, left, first(exit->right()), exit->bits});
    } else if (plan_.test_for(*exit) == ExitTest::ByCount) {
      count = iterations_before(*exit, count);
    }
  }
  return count;
}

Node* first_offset(Entry& entry, const Access& access) {
  const Node& node = *access.node;
  if (is_field_access(node)) return entry.code.number(node.field().offset);
  Node* index = entry.first(node.right());
  index = entry.code.compute(Multiply, entry.code.convert(Kind::Long, index), size_of(access.unit()));
  return entry.code.compute(Add, index, is_raw_access(node) ? 0 : layout::kArrayElements);
}

}  // namespace tamp::jit::optimizer
