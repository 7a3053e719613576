#include "jit/optimizer/passes/virtual_objects.h"

#include <algorithm>

namespace tamp::jit::optimizer {

bool VirtualObject::has_shape_of(const VirtualObject& other) const {
  return layout->type == other.layout->type && members.size() == other.members.size() &&
         layout->is_box() == other.layout->is_box() &&
         layout->holds_vector() == other.layout->holds_vector() && locks == other.locks;
}

void VirtualObject::set_member(size_t index, Node* value) {
  const std::span<Node*> copy = copy_to_arena(members);
  copy[index] = value;
  members = copy;
}

// --- Lessons ---

EscapeLessons::InLoop EscapeLessons::in_loop(const Block& header, const Node* name) const {
  InLoop all{&header, name};
  for (const InLoop& lesson : loops) {
    if (lesson.header != &header || lesson.name != name) continue;
    all.escapes |= lesson.escapes;
    all.changing_members |= lesson.changing_members;
  }
  return all;
}

void EscapeLessons::learn(const InLoop& lesson) {
  loops.push_back(lesson);
  has_learnt = true;
}

void EscapeLessons::learn_real_phi(const Node* phi) {
  is_real_phi[phi] = 1;
  has_learnt = true;
}

// --- Objects ---

void VirtualObjects::add(const VirtualObject& object) {
  int& number = round_->numbers[object.name];
  if (number == 0) number = ++round_->object_count;
  if (std::ssize(objects_) < number) objects_.resize(number);
  objects_[number - 1] = object;
}

VirtualObject* VirtualObjects::find(const Node* name) {
  const int number = round_->numbers.get(name);
  if (number == 0 || number > std::ssize(objects_) || objects_[number - 1].name == nullptr) return nullptr;
  return &objects_[number - 1];
}

VirtualObject* VirtualObjects::use(const Node* name) {
  VirtualObject* object = find(name);
  if (object != nullptr && object->merged_into != nullptr)
    round_->lessons.learn_real_phi(object->merged_into);
  return object;
}

VirtualObject* VirtualObjects::find_virtual(const Node* name) {
  VirtualObject* object = use(name);
  return object != nullptr && object->is_virtual() ? object : nullptr;
}

// What an object refers to comes first. Where that leads back to it, the member is stored afterwards.
void VirtualObjects::allocate(VirtualObject& object, ArenaVector<CyclicMember>& cyclic) {
  Graph& graph = round_->graph;
  round_->allocation_count++;
  Node* node = object.allocated = graph.create({.op = Opcode::New,
                                                .kind = Kind::Reference,
                                                .bits = bits_of(object.layout),
                                                .position = object.name->position,
                                                .facts = Facts::exactly(*object.layout->type)},
                                               object.members);
  for (int i = 0; i < std::ssize(node->inputs); i++) {
    VirtualObject* content = use(node->inputs[i]);
    if (content == nullptr) continue;
    if (content->is_virtual()) allocate(*content, cyclic);
    const bool is_unfinished = content->allocated->is(Opcode::New) && !content->allocated->is_overdue;
    if (is_unfinished) cyclic.push_back({&object, i});
    node->inputs[i] = is_unfinished ? graph.null() : content->allocated;
  }
  node->is_overdue = true;
  code.push_back(node);
  for (int i = 0; i < object.locks; i++)
    code.push_back(graph.create({.op = Opcode::Lock, .position = node->position}, {node}));
}

Node* VirtualObjects::real(Node* value) {
  VirtualObject* object = use(value);
  if (object == nullptr) return value;
  ArenaVector<CyclicMember> cyclic;
  if (object->is_virtual()) allocate(*object, cyclic);
  for (const auto [holder, index] : cyclic) {
    Graph& graph = round_->graph;
    Node* proof = code.emplace_back(graph.create({.op = Opcode::Anchor}));
    code.push_back(graph.create_member_store(holder->allocated, *holder->layout, index,
                                             real(holder->members[index]), proof));
  }
  return object->allocated;
}

FrameState* VirtualObjects::describe(FrameState* state) {
  if (std::ranges::none_of(state->values,
                           [&](Node* value) { return round_->is_name(round_->resolve(value)); }))
    return state;
  ArenaVector<Node*> values(state->values.begin(), state->values.end());
  ArenaVector<FrameState::Object> described(state->objects.begin(), state->objects.end());
  ArenaVector<const Node*> names(described.size());
  for (size_t i = 0; i < values.size(); i++) {
    values[i] = round_->resolve(values[i]);
    const VirtualObject* object = use(values[i]);
    if (object == nullptr) continue;
    if (!object->is_virtual()) {
      values[i] = object->allocated;
      continue;
    }
    const auto number = static_cast<int>(std::ranges::find(names, object->name) - names.begin());
    values[i] = round_->graph.unallocated(number);
    if (number < std::ssize(names)) continue;
    names.push_back(object->name);
    described.push_back({object->layout, static_cast<int>(values.size()), object->locks});
    values.insert(values.end(), object->members.begin(), object->members.end());
  }
  FrameState* copy = arena().create(*state);
  copy->values = copy_to_arena<Node*>(values);
  copy->objects = copy_to_arena<FrameState::Object>(described);
  return copy;
}

}  // namespace tamp::jit::optimizer
