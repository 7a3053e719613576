#include "jit/optimizer/backend/bit_idioms.h"

#include <algorithm>

#include "jit/x64/assembler.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

bool become(Node& node, Opcode op, std::initializer_list<Node*> inputs) {
  node.op = op;
  node.inputs = node.inputs.first(inputs.size());
  std::ranges::copy(inputs, node.inputs.begin());
  return true;
}

bool match(Node& node, Node* value, Node* other) {
  if (!node.is(And))
    return other->is(LowestBit) && other->left() == value && become(node, WithoutLowestBit, {value});
  if (other->is(Negate) && other->left() == value) return become(node, LowestBit, {value});
  if (Sum::of(other) == Sum{value, -1}) return become(node, WithoutLowestBit, {value});
  const bool is_complement =
      other->is(Xor) && other->right()->is_constant() && other->right()->integer() == -1;
  return is_complement && !value->is_constant() && become(node, AndNot, {other->left(), value});
}

}  // namespace

void match_bit_idiom(Node& node) {
  if (!node.is_integer() || !cpu().hasBMI() || !(node.is(And) || node.is(Xor) || node.is(Subtract))) return;
  if (!match(node, node.left(), node.right()) && !node.is(Subtract)) match(node, node.right(), node.left());
}

}  // namespace tamp::jit::optimizer
