#include "jit/optimizer/vector/round_vectors.h"

#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/vector/carried_values.h"
#include "jit/optimizer/vector/lane_arithmetic.h"

namespace tamp::jit::optimizer {

using enum Opcode;
using Role = Variable::Role;

// --- Vectors ---

void RoundVectors::set(const Node* node, Node* vector) {
  vectors_[node] = vector;
  masks_[node] = nullptr;
}

Node* RoundVectors::of(Node* node, LaneType lane) {
  const VectorType type = plan_.vector_of(lane);
  const std::optional<int64_t> stride = plan_.motions.of(node).stride;
  Node* value = stride ? scalars_.of(node, first_lane_) : own_vector(node);
  const BlockWriter& code = scalars_.writer_for(node);
  const VectorCode v = scalars_.entry.vectors_at(code);
  if (!stride) return convert_lanes(v, type, plan_.types->of(node), value);
  Node* first = v.broadcast(type, lane == LaneType::I64 ? code.convert(Kind::Long, value) : value);
  return stride != 0 ? lanewise(v, Add, type, first, v.series(type, *stride)) : first;
}

Node* RoundVectors::own_vector(Node* node) {
  if (Node* known = vectors_.get(node)) return known;
  const Variable* variable = plan_.variables.of(node);
  Node* value = variable != nullptr ? variable_vector(*variable)
                                    : compute(*node, scalars_.entry.vectors_at(scalars_.writer_for(node)),
                                              plan_.vector_of(plan_.types->of(node)));
  return vectors_[node] = value;
}

Node* RoundVectors::variable_vector(const Variable& variable) {
  const VectorType type = plan_.vector_of(plan_.types->of(variable.phi));
  const VectorCode v = scalars_.entry.vectors_at(scalars_.writer_for(variable.phi));
  Node* carried = progress_.carried[&variable - plan_.variables.all.data()];
  if (variable.is_reduction()) return lanes_of_reduction(v, variable, type, carried);
  if (variable.role == Role::Counter) {
    const VectorCode once = scalars_.entry.vectors_at(scalars_.entry.code);
    Node* steps = lanewise(once, Multiply, type, once.series(type, 1), once.broadcast(type, variable.step));
    return lanewise(v, Add, type, v.broadcast(type, scalars_.of(variable.phi, first_lane_)), steps);
  }
  Node* next = of(variable.phi->right(), type.lane);
  ArenaVector<VectorCode::Source> sources{{carried, type.count - 1}};
  for (int lane = 0; lane < type.count - 1; lane++) sources.push_back({next, lane});
  return v.shuffle(type, sources);
}

Node* RoundVectors::compute(Node& node, const VectorCode& v, VectorType type) {
  if (reads_memory(node) || node.is(ArrayLength)) return load(node, v);
  const auto operand = [&](int index) { return of(node.inputs[index], type.lane); };
  switch (node.op) {
    case Refine: return operand(0);
    case RawBits: return of(node.left(), lane_for(node.left()->kind));
    case Convert: {
      if (node.is_integer() && node.left()->is_integer()) return operand(0);
      const LaneType from = node.left()->is_integer() && node.left()->facts.lies_within(Facts::of(Kind::Int))
                                ? LaneType::I32
                                : lane_for(node.left()->kind);
      return convert_lanes(v, type, from, of(node.left(), from));
    }
    case ToHalf: {
      Node* halves = v.add(ConvertLanes, type.with(LaneType::I16), {of(node.left(), LaneType::F32)},
                           static_cast<uint64_t>(LaneType::F32));
      return convert_lanes(v, type, LaneType::I16, halves);
    }
    case FromHalf:
      return v.add(ConvertLanes, type, {of(node.left(), LaneType::I16)},
                   static_cast<uint64_t>(LaneType::I16));
    case Narrow: {
      if (node.type == Type::Boolean) return lanewise(v, And, type, operand(0), v.constant(type, 1));
      const LaneType kept = lane_for(node.type);
      return lane_bytes(kept) >= lane_bytes(type.lane) ? operand(0)
                                                       : convert_lanes(v, type, kept, of(node.left(), kept));
    }
    case Select: {
      Node *if_true = operand(2), *otherwise = operand(3);
      return v.blend(type, mask_of_test(node, v), if_true, otherwise);
    }
    case FusedMultiplyAdd: return v.native(node.op, type, {operand(0), operand(1), operand(2)});
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightUnsigned:
    case RotateLeft: return shift(node, v, type);
    case Compare: return v.give_up(type);
    default: {
      Node* first = operand(0);
      if ((node.is(Divide) || node.is(Remainder)) && node.is_integer() && node.right()->is_constant())
        return divide_lanes(v, node.op, type, first, node.left()->facts, node.right()->integer());
      return lanewise(v, node.op, type, first, node.inputs.size() > 1 ? operand(1) : nullptr);
    }
  }
}

Node* RoundVectors::shift(Node& node, const VectorCode& v, VectorType type) {
  const int largest_count = width_of(node.kind) - 1;
  Node* value = of(node.left(), type.lane);
  if (!plan_.motions.of(node.right()).is_shared())
    return lanewise(v, node.op, type, value,
                    lanewise(v, And, type, of(node.right(), type.lane), v.constant(type, largest_count)));
  Node* count = scalars_.of(node.right());
  const bool is_logical = node.is(ShiftRight) && node.left()->facts.is_non_negative();
  return lanewise(v, is_logical ? ShiftRightUnsigned : node.op, type, value,
                  scalars_.writer_for(node.right()).compute(And, count, largest_count));
}

Node* RoundVectors::load(Node& node, const VectorCode& v) {
  if (!node.is(ArrayLength) && plan_.access_for(&node).pattern == Access::Pattern::Stream) {
    scalars_.avoid_stores(node, scalars_.of(node.left()));
    return load_stream(v, stream_for(plan_.access_for(&node), v.scalars()));
  }
  ArenaVector<Node*> loaded;
  for (int lane = 0; lane < plan_.lanes; lane++) loaded.push_back(scalars_.of(&node, lane));
  const LaneType packed = lane_for(node.kind);
  return convert_lanes(v, plan_.vector_of(plan_.types->of(&node)), packed,
                       v.pack(plan_.vector_of(packed), loaded));
}

// The first index of a stream with a condition may be out of bounds, and even wrap round on its way in.
Stream RoundVectors::stream_for(const Access& access, const BlockWriter& writer) {
  Node* index = access.leader->right();
  const int64_t stride = plan_.motions.of(index).stride.value_or(0);
  const bool may_wrap = index->kind == Kind::Int && plan_.loop.conditions.get(access.leader) != nullptr;
  Node* position = nullptr;
  if (plan_.motions.of(index).is_known_at_entry()) {
    Node* first = scalars_.entry.first(index);
    if (may_wrap) scalars_.entry.require(is_far_from_overflow(scalars_.entry.code, first));
    const BlockWriter& code = scalars_.writer_for(index);
    position = code.compute(Add, scalars_.entry.code.convert(Kind::Long, first),
                            code.compute(Multiply, scalars_.start.done, stride));
  } else {
    Node* first = scalars_.of(index);
    if (may_wrap)
      scalars_.require(scalars_.writer_for(index), is_far_from_overflow(scalars_.writer_for(index), first));
    position = scalars_.writer_for(index).convert(Kind::Long, first);
  }
  const int64_t lane_stride = lanes_are_ == LanesAre::Elements ? 1 : access.stride;
  const int64_t elements = scalars_.start.offset * access.stride + first_lane_ * lane_stride;
  const int64_t displacement =
      (is_raw_access(*access.node) ? 0 : layout::kArrayElements) + access.distance + elements * access.size();
  Node* base = scalars_.of(access.node->left());
  return {plan_.vector_of(lane_for(access.node->type)),
          {base, position, access.unit(), displacement},
          lane_stride,
          lanes_that_run(*access.node, writer)};
}

// --- Masks ---

Node* RoundVectors::mask(Node* condition) {
  if (Node* known = masks_.get(condition)) return known;
  const VectorCode v = scalars_.entry.vectors_at(scalars_.writer_for(condition));
  Node* found = nullptr;
  if (!is_truth_value(*condition)) {
    Node* operands[] = {condition, scalars_.code.graph.integer(Kind::Int, 0)};
    found = mask_of_test({.op = Guard, .test = kNotEqual, .inputs = operands}, v);
  } else if (condition->is(Select)) {
    found = mask_of_test(*condition, v);
    if (condition->inputs[2]->is_zero()) found = v.negate(plan_.vector_of(LaneType::I8), found);
  } else {
    Node *left = mask(condition->left()), *right = mask(condition->right());
    found = v.scalars().compute(condition->op, left, right);
  }
  return masks_[condition] = found;
}

Node* RoundVectors::mask_of_test(const Node& tested, const VectorCode& v) {
  const VectorType type = plan_.vector_of(plan_.types->compared_by(tested));
  const BlockWriter& code = v.scalars();
  if (plan_.motions.of(tested.left()).is_shared() && plan_.motions.of(tested.right()).is_shared()) {
    Node *left = scalars_.of(tested.left()), *right = scalars_.of(tested.right());
    return code.select({tested.test, left, right, tested.bits},
                       code.number(static_cast<int64_t>(type.all_lanes())), code.number(0));
  }
  if (tests_truth_values(tested)) {
    Node* holds = mask(tested.left());
    if (!tested.right()->is_constant()) holds = code.compute(And, holds, mask(tested.right()));
    return tested.test.is_negated ? holds : v.negate(type, holds);
  }
  Node *left = of(tested.left(), type.lane), *right = of(tested.right(), type.lane);
  return v.compare(type, {tested.test, left, right});
}

Node* RoundVectors::lanes_that_run(const Node& node, const BlockWriter& writer) {
  Node* condition = plan_.loop.conditions.get(&node);
  if (condition == nullptr) return progress_.active;
  Node* holds = mask(condition);
  return progress_.active != nullptr ? writer.compute(And, holds, progress_.active) : holds;
}

}  // namespace tamp::jit::optimizer
