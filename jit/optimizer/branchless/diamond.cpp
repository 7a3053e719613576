// Invariant: all stores come last in the straight code, so a guard that fails there has changed nothing yet.
// No store is made that the program would not make, since another thread could see that.
#include "jit/optimizer/branchless/diamond.h"

#include <algorithm>

#include "jit/optimizer/branchless/lifting.h"
#include "jit/optimizer/graph/control_flow.h"
#include "jit/optimizer/graph/memory.h"

namespace tamp::jit::optimizer {
namespace {

using enum Opcode;

ArenaVector<Node*> stores_in(const Block& side) {
  ArenaVector<Node*> stores;
  std::ranges::copy_if(side.nodes, std::back_inserter(stores),
                       [](const Node* node) { return is_store(*node); });
  return stores;
}

}  // namespace

std::optional<Diamond> Diamond::after(Graph& graph, Block& head) {
  if (!head.end->is(Branch) || head.end->test.relation == Relation::CanStore) return std::nullopt;
  const Diamond diamond(graph, head);
  const bool sides_meet = diamond.taken().end->is(Jump) && diamond.other().end->is(Jump) &&
                          diamond.taken().successors == diamond.other().successors;
  return sides_meet ? std::optional(diamond) : std::nullopt;
}

ArenaVector<Diamond::Choice> Diamond::choices() const {
  const int first = join().index_of(taken()), second = join().index_of(other());
  ArenaVector<Choice> found;
  for (Node* phi : join().phis) {
    if (phi->inputs[first] != phi->inputs[second])
      found.push_back({phi, phi->inputs[first], phi->inputs[second]});
  }
  return found;
}

size_t Diamond::common_stores() const {
  const ArenaVector<Node*> first = stores_in(taken()), second = stores_in(other());
  const auto is_same_place = [](const Node* a, const Node* b) { return Address::of(*a) == Address::of(*b); };
  return std::ranges::mismatch(first, second, is_same_place).in1 - first.begin();
}

size_t Diamond::conditional_stores() const {
  return stores_in(taken()).size() + stores_in(other()).size() - 2 * common_stores();
}

// The old extreme is either loaded from its place, or has been carried round the loop.
bool Diamond::keeps_extreme() const {
  if (branch().test.relation == Relation::Equal) return false;
  const auto replaces = [&](const Node& store, const Node& old_value, const Node* new_value) {
    const bool is_carried =
        old_value.is(Phi) && head_.loop != nullptr && old_value.block == head_.loop->header;
    return stored_value(store) == new_value &&
           (is_carried || (is_load(old_value) && Address::of(old_value) == Address::of(store)));
  };
  const auto replaces_operand = [&](const Node* node) {
    return is_store(*node) && (replaces(*node, *branch().left(), branch().right()) ||
                               replaces(*node, *branch().right(), branch().left()));
  };
  return std::ranges::any_of(taken().nodes, replaces_operand) !=
         std::ranges::any_of(other().nodes, replaces_operand);
}

Node* Diamond::select(Node* if_taken, Node* otherwise) const {
  const Node& test = branch();
  const Node model{
      .op = Select, .kind = if_taken->kind, .test = test.test, .bits = test.bits, .position = test.position};
  return head_.append(graph_.create(model, {test.left(), test.right(), if_taken, otherwise}));
}

void Diamond::append_conditional_store(const Node& store, Test test) const {
  const auto [object, index, offset] = Place::of(graph_, store);
  const Node model{
      .op = StoreIf, .type = store.type, .test = test, .bits = offset, .position = store.position};
  head_.append(graph_.create(model, {branch().left(), branch().right(), object, index, stored_value(store)}));
}

void Diamond::append_stores() const {
  const ArenaVector<Node*> first = stores_in(taken()), second = stores_in(other());
  const size_t common = common_stores();
  for (size_t i = 0; i < common; i++) {
    stored_value(*first[i]) = select(stored_value(*first[i]), stored_value(*second[i]));
    head_.append(first[i]);
  }
  for (size_t i = common; i < first.size(); i++) append_conditional_store(*first[i], branch().test);
  for (size_t i = common; i < second.size(); i++) append_conditional_store(*second[i], !branch().test);
}

bool Diamond::try_to_flatten() const {
  if (!can_lift(graph_, taken()) || !can_lift(graph_, other())) return false;
  if (std::ranges::any_of(choices(), &Node::is_vector, &Choice::phi)) return false;
  // A StoreIf has no room for the class that a test is about.
  if (branch().bits != 0 && conditional_stores() != 0) return false;
  // The write barrier would have to run on both ways.
  for (const Block* side : {&taken(), &other()}) {
    const ArenaVector<Node*> stores = stores_in(*side);
    if (std::ranges::count(std::span(stores).subspan(common_stores()), Type::Reference, &Node::type) != 0)
      return false;
  }

  lift(graph_, taken());
  lift(graph_, other());
  // The store that stands for both sides may need the anchor of the first.
  for (Node* node : taken().nodes) {
    if (node->is(Anchor)) head_.append(node);
  }
  append_stores();
  for (const Choice& choice : choices())
    choice.phi->inputs[join().index_of(taken())] = select(choice.if_taken, choice.otherwise);

  taken().nodes.clear();
  other().nodes.clear();
  join().remove_predecessor(other());
  other().successors.clear();
  keep_only_successor(graph_, head_, 0);
  return true;
}

}  // namespace tamp::jit::optimizer
