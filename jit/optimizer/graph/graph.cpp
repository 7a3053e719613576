#include "jit/optimizer/graph/graph.h"

#include <algorithm>

#include "jit/plan/jit_record.h"
#include "runtime/base/check.h"
#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/object/object.h"

namespace tamp::jit::optimizer {

int Layout::index_of(const Field& field) const {
  const auto found = std::ranges::find(members, &field, &Member::field);
  return found != members.end() && !holds_vector() ? static_cast<int>(found - members.begin()) : -1;
}

bool Graph::has_failed(const Position& position) const {
  return JitRecord::of(method).has_failed(*position.method, position.bci);
}

// --- Blocks ---

Assumption* Node::assumption() const {
  if (test.relation == Relation::HasNoSubclass) return &klass().no_subclass;
  return test.relation == Relation::IsNotOverridden ? &method().no_override : nullptr;
}

int Block::index_of(const Block& predecessor) const {
  const auto found = std::ranges::find(predecessors, &predecessor);
  CHECK(found != predecessors.end());
  return static_cast<int>(found - predecessors.begin());
}

void Block::finish(Node* last, std::initializer_list<Block*> next) {
  end = last;
  last->block = this;
  for (Block* successor : next) add_successor(*successor);
}

void Block::add_successor(Block& next) {
  successors.push_back(&next);
  next.predecessors.push_back(this);
}

void Block::remove_predecessor(const Block& predecessor) {
  const int removed = index_of(predecessor);
  predecessors.erase(predecessors.begin() + removed);
  for (Node* phi : phis) {
    std::shift_left(phi->inputs.begin() + removed, phi->inputs.end(), 1);
    phi->inputs = phi->inputs.first(predecessors.size());
  }
}

// --- Nodes ---

Node* Graph::create(const Node& model, std::span<Node* const> inputs) {
  Node* node = arena().create(model);
  node->id = node_count_++;
  node->inputs = copy_to_arena(inputs);
  if (node->kind == Kind::Int) node->facts = both(Facts::of(Kind::Int), node->facts);
  return node;
}

FrameState* own_copy(const FrameState& state) {
  FrameState* copy = arena().create(state);
  copy->values = copy_to_arena<Node*>(state.values);
  return copy;
}

Node* Graph::copy_with_own_state(const Node& node) {
  Node* copy = create(node, node.inputs);
  if (node.state != nullptr) copy->state = own_copy(*node.state);
  return copy;
}

Node* Graph::add_phi(Block& block, Kind kind, std::span<Node* const> inputs) {
  return block.phis.emplace_back(create({.op = Opcode::Phi, .kind = kind, .block = &block}, inputs));
}

Node* Graph::create_member_store(Node* object, const Layout& layout, int member, Node* value, Node* proof) {
  const Layout::Member& part = layout.members[member];
  const Node model{.op = part.field != nullptr ? Opcode::StoreField : Opcode::StoreElement,
                   .type = part.type,
                   .bits = bits_of(part.field),
                   .position = object->position};
  return part.field != nullptr ? create(model, {object, value})
                               : create(model, {object, integer(Kind::Int, member), value, proof});
}

Node* Graph::constant(Kind kind, uint64_t bits) {
  Node*& node = constants_[static_cast<int>(kind)][bits];
  if (node != nullptr) return node;
  node = create({.op = Opcode::Constant, .kind = kind, .bits = bits});
  if (node->is_integer()) node->facts = Facts::between(node->integer(), node->integer());
  if (kind == Kind::Reference && bits != 0) node->facts = Facts::exactly(node->object().type());
  return node;
}

Node* Graph::unallocated(int number) {
  while (std::ssize(unallocated_) <= number)
    unallocated_.push_back(
        create({.op = Opcode::Unallocated, .kind = Kind::Reference, .bits = unallocated_.size()}));
  return unallocated_[number];
}

const uint8_t* Graph::shared_bytes(std::span<const uint8_t> bytes) {
  const auto found =
      std::ranges::find_if(shared_bytes_, [&](auto other) { return std::ranges::equal(other, bytes); });
  return (found != shared_bytes_.end() ? *found : shared_bytes_.emplace_back(copy_to_arena(bytes))).data();
}

NodeMap<int> count_uses(const Graph& graph) {
  NodeMap<int> counts(graph);
  const auto count = [&](Node& node) { node.for_each_use([&](const Node* used) { counts[used]++; }); };
  for (const Block* block : graph.blocks) {
    for (Node* phi : block->phis) count(*phi);
    block->for_each_node(count);
  }
  return counts;
}

// --- Layouts ---

const Layout& Graph::instance_layout(Class& type) {
  const Layout*& layout = layouts_[type.address()];
  if (layout != nullptr) return *layout;
  ArenaVector<Layout::Member> members;
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.flags.is_static()) members.push_back({field.type, field.offset, &field});
    }
  }
  std::ranges::sort(members, {}, &Layout::Member::offset);
  layout = arena().create(Layout{&type, copy_to_arena<Layout::Member>(members)});
  return *layout;
}

const Layout* Graph::shared_layout(const Layout& vector_box) {
  const Layout*& layout =
      layouts_[uint64_t{vector_box.vector.count} << UINT32_WIDTH | vector_box.type->address()];
  if (layout == nullptr) layout = arena().create(vector_box);
  return layout;
}

std::span<Node*> Graph::zeros_for(const Layout& layout) {
  const std::span zeros(arena().allocate<Node*>(layout.members.size()), layout.members.size());
  for (size_t i = 0; i < zeros.size(); i++) zeros[i] = constant(kind_of(layout.members[i].type), 0);
  return zeros;
}

const Layout& Graph::array_layout(Class& type, int length) {
  const Layout*& layout = layouts_[uint64_t(length) << UINT32_WIDTH | type.address()];
  if (layout != nullptr) return *layout;
  const std::span members(arena().allocate<Layout::Member>(length), length);
  for (uint32_t i = 0; i < members.size(); i++)
    members[i] = {type.element_type, layout::kArrayElements + (i << type.element_shift), nullptr};
  layout = arena().create(Layout{&type, members});
  return *layout;
}

}  // namespace tamp::jit::optimizer
