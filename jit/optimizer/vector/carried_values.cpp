#include "jit/optimizer/vector/carried_values.h"

#include "jit/optimizer/vector/entry.h"
#include "jit/optimizer/vector/lane_arithmetic.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;
using Role = Variable::Role;

// Taking a term twice does no harm to these, so every lane can start with the variable's own value.
bool is_idempotent(Opcode operation) { return operation != Add && operation != Multiply && operation != Xor; }

// Negative zero is what leaves every sum as it is.
Node* identity_of(const VectorCode& v, Opcode operation, VectorType type) {
  const double identity = operation == Multiply ? 1 : -0.0;
  if (!is_floating(type.lane)) return v.constant(type, static_cast<int64_t>(identity));
  const Slot value = type.lane == LaneType::F32 ? Slot::of(static_cast<float>(identity)) : Slot::of(identity);
  return v.constant(type, static_cast<int64_t>(value.bits));
}

// What a term of a hash in each lane has been multiplied by at the end of its round.
ArenaVector<int64_t> weights_of(const Variable& hash, VectorType type) {
  ArenaVector<int64_t> weights(type.count);
  uint64_t weight = 1;
  for (int lane = type.count - 1; lane >= 0; lane--, weight *= hash.factor)
    weights[lane] = static_cast<int64_t>(weight);
  return weights;
}

}  // namespace

// A hash starts in the last lane, as if it were the latest term.
Node* carried_at_entry(const VectorCode& v, const Variable& variable, VectorType type, Node* start) {
  if (variable.role == Role::Counter || variable.role == Role::OrderedReduction) return start;
  if (variable.role == Role::Previous || is_idempotent(variable.operation)) return v.broadcast(type, start);
  Node* identity = identity_of(v, variable.operation, type);
  if (variable.factor == 1) return identity;
  return v.blend(type, v.scalars().number(int64_t{1} << (type.count - 1)), v.broadcast(type, start),
                 identity);
}

// The iteration itself multiplies a hash once more, which makes it once for each lane.
Node* lanes_of_reduction(const VectorCode& v, const Variable& variable, VectorType type, Node* carried) {
  if (variable.role == Role::OrderedReduction) return identity_of(v, variable.operation, type);
  if (variable.factor == 1) return carried;
  return lanewise(v, Multiply, type, carried, v.constant(type, weights_of(variable, type).front()));
}

Node* value_at_end(const VectorCode& v, const Variable& variable, VectorType type, Node* start, Node* carried,
                   Node* done) {
  const BlockWriter& code = v.scalars();
  if (variable.role == Role::OrderedReduction) return carried;
  if (variable.role == Role::Previous)
    return code.convert(start->kind, v.lane(type, carried, code.graph.integer(Kind::Int, type.count - 1)));
  if (variable.role == Role::Counter)
    return variable.step == nullptr
               ? start
               : code.compute(Add, start,
                              code.compute(Multiply, code.convert(start->kind, done), variable.step));
  if (variable.factor != 1)
    carried = lanewise(v, Multiply, type, carried, v.constants(type, weights_of(variable, type)));
  Node* total = reduce_lanes(v, variable.operation, type, carried);
  if (variable.factor == 1 && !is_idempotent(variable.operation))
    total = code.compute(variable.operation, start, total);
  if (variable.narrowing == nullptr) return total;
  ArenaVector<Node*> operands(variable.narrowing->inputs.begin(), variable.narrowing->inputs.end());
  operands.front() = total;
  return copy_scalar(code, *variable.narrowing, operands);
}

}  // namespace tamp::jit::optimizer
