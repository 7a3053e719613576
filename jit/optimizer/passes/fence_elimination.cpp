// Takes the instruction out of the fence after a volatile store to an object that no other thread can have
// seen yet, as in the constructors of java.util.concurrent. The fence still keeps accesses in their order.
//
//   n = new Node; n.next = x; FullFence;      becomes      n = new Node; n.next = x; OrderingFence;
//
// The blocks are in reverse postorder, so only a loop's back edge leads from a later use to the store. If the
// allocation is in the same loop, that way brings a new object.
#include "jit/optimizer/passes/passes.h"
#include "runtime/meta/field.h"

namespace tamp::jit::optimizer {
namespace {

bool publishes(const Node& user, size_t input) {
  if (user.is(Opcode::StoreField)) return input != 0;
  return !user.is(Opcode::LoadField) && !user.is(Opcode::Refine) && !user.is_proof();
}

}  // namespace

bool eliminate_fences(Graph& graph) {
  bool has_changed = false;
  NodeMap<uint8_t> is_published(graph);
  const auto note_uses = [&](const Node& user) {
    for (size_t i = 0; i < user.inputs.size(); i++)
      is_published[unrefined(user.inputs[i])] |= publishes(user, i);
  };
  const auto is_private_store = [&](const Node& node) {
    if (!node.is(Opcode::StoreField) || !node.field().flags.is_volatile()) return false;
    const Node* object = unrefined(node.left());
    return object->is_fresh() && object->block->loop == node.block->loop && !is_published[object];
  };
  for (Block* block : graph.blocks) {
    for (const Node* phi : block->phis) note_uses(*phi);
    const Node* previous = nullptr;
    for (Node* node : block->nodes) {
      if (node->is(Opcode::FullFence) && previous != nullptr && is_private_store(*previous)) {
        node->op = Opcode::OrderingFence;
        has_changed = true;
      }
      note_uses(*(previous = node));
    }
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
