// The objects of the Vector API have no identity, so a box may be replaced by another with the same content.
#include "jit/optimizer/graph/induction.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/vector/vector_code.h"
#include "runtime/meta/field.h"
#include "runtime/object/layout.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

bool is_vector_box(const Node& node) { return node.is(New) && node.layout().holds_vector(); }

Node* unbox(const BlockWriter& code, Node* box, const Layout& layout) {
  return code.add(
      {.op = UnboxVector, .kind = Kind::Vector, .vector = layout.vector, .bits = bits_of(&layout)}, {box});
}

// Finds the phis that may only ever hold boxes of one layout.
class BoxPhis {
 public:
  explicit BoxPhis(Graph& graph) : graph_(graph), boxes_(graph) {
    for (bool has_spread = true; std::exchange(has_spread, false);) {
      for_each_phi([&](const Node& phi) {
        for (Node* input : phi.inputs) {
          if (boxes_.get(&phi) != nullptr || box_behind(input) == nullptr) continue;
          boxes_[&phi] = box_behind(input);
          has_spread = true;
        }
      });
    }
    for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
      for_each_phi([&](const Node& phi) {
        for (size_t edge = 0; edge < phi.inputs.size() && boxes_.get(&phi) != nullptr; edge++) {
          if (is_certain(phi, edge) || may_guess(phi, edge)) continue;
          boxes_[&phi] = nullptr;
          has_shrunk = true;
        }
      });
    }
  }

  bool renew_inputs() {
    bool has_changed = false;
    for_each_phi([&](Node& phi) {
      for (size_t edge = 0; edge < phi.inputs.size() && boxes_.get(&phi) != nullptr; edge++) {
        renew(phi, edge);
        has_changed = true;
      }
    });
    return has_changed;
  }

 private:
  template <typename Visit>
  void for_each_phi(Visit visit) {
    for (const Block* block : graph_.blocks) {
      for (Node* phi : block->phis) visit(*phi);
    }
  }

  const Node* box_behind(Node* value) const {
    return is_vector_box(*unrefined(value)) ? unrefined(value) : boxes_.get(unrefined(value));
  }

  bool is_certain(const Node& phi, size_t edge) const {
    const Node& model = *boxes_.get(&phi);
    const Node* box = box_behind(phi.inputs[edge]);
    const Facts& facts = phi.inputs[edge]->facts;
    return box != nullptr ? box->bits == model.bits
                          : facts.non_null && facts.exact_type() == model.layout().type;
  }

  // Such as a parameter, or what the interpreter hands over in mid-loop.
  bool may_guess(const Node& phi, size_t edge) const {
    return edge == 0 && phi.block->is_loop_header() &&
           !graph_.has_failed(*poll_of(*phi.block->loop).position);
  }

  void renew(Node& phi, size_t edge) {
    const Node& model = *boxes_.get(&phi);
    const BlockWriter code{graph_, phi.block->predecessors[edge], model.position};
    Node* box = phi.inputs[edge];
    if (!is_certain(phi, edge)) {
      const Loop& loop = *phi.block->loop;
      Node guard{.op = Guard,
                 .test = kNotEqual,
                 .reason = ExitReason::HoistedGuard,
                 .state = state_at_entry(loop),
                 .position = poll_of(loop).position};
      box = code.add({.op = Refine, .kind = Kind::Reference, .facts = {.non_null = true}},
                     {box, code.add(guard, {box, graph_.null()})});
      guard.test = {Relation::HasClass};
      guard.bits = bits_of(model.layout().type);
      box = code.add({.op = Refine, .kind = Kind::Reference, .facts = model.facts},
                     {box, code.add(guard, {box, graph_.null()})});
    }
    phi.inputs[edge] = code.add(
        {.op = New, .kind = Kind::Reference, .is_overdue = true, .bits = model.bits, .facts = model.facts},
        {unbox(code, box, model.layout())});
  }

  Graph& graph_;
  NodeMap<const Node*> boxes_;  // by phi: one that reaches it
};

// The offset of an element does not depend on its type.
VectorPlace elements_of(const BlockWriter& code, Node* array) {
  return {array, code.number(0), Type::Byte, layout::kArrayElements};
}

Node* expand(const BlockWriter& code, const Node& node) {
  bool is_possible = true;
  const VectorCode v(code, code, is_possible);
  const Layout& layout = node.layout();
  Graph& graph = code.graph;
  if (node.is(UnboxVector)) {
    const Node load{.op = LoadField,
                    .kind = Kind::Reference,
                    .type = Type::Reference,
                    .bits = bits_of(layout.members.front().field)};
    return v.load(layout.vector, elements_of(code, code.add(load, {node.left()})));
  }
  const Layout& elements = graph.array_layout(*layout.payload_class, layout.vector.count);
  Node model = node;
  model.bits = bits_of(&elements);
  model.facts = Facts::exactly(*layout.payload_class);
  Node* payload = code.add(model, graph.zeros_for(elements));
  v.store(layout.vector, elements_of(code, payload), node.left());
  model = node;
  model.bits = bits_of(&graph.instance_layout(*layout.type));
  return code.add(model, {payload});
}

}  // namespace

// Escape analysis merges only objects that nothing else refers to, so each path into a phi gets a new box.
bool renew_vector_boxes(Graph& graph) { return BoxPhis(graph).renew_inputs(); }

bool expand_vector_boxes(Graph& graph) {
  bool has_changed = false;
  for (Block* block : graph.blocks) {
    for (Node* node : std::exchange(block->nodes, {})) {
      if (!is_vector_box(*node) && !node->is(UnboxVector)) {
        block->append(node);
        continue;
      }
      update_uses(*node);
      node->replacement = expand({graph, block, node->position}, *node);
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace tamp::jit::optimizer
