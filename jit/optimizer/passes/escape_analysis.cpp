// Partial escape analysis: keeps the members of a new object as separate values, and allocates it only on the
// paths where its address is needed, at the place where it is. Locks on an object that has not escaped are
// only counted.
//
//   p = new Point(x, y); if (rare) list.add(p); return p.x;
//   becomes
//   if (rare) list.add(new Point(x, y)); return x;
//
// A round walks the blocks in order, and writes down its changes. If a loop has broken one of its assumptions
// it starts again, a little wiser; otherwise the changes are made.
#include <algorithm>

#include "jit/optimizer/graph/inference.h"
#include "jit/optimizer/graph/memory.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/object_merging.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/plan/jit_record.h"
#include "runtime/base/options.h"
#include "runtime/meta/class.h"

namespace tamp::jit::optimizer {
namespace {

// The collector must see a Reference, and an object that has a finalizer.
bool may_stay_virtual(const Layout& layout) {
  const Class& type = *layout.type;
  return std::ssize(layout.members) <= tuning::kMaxReplacedFields && !type.has_finalizer &&
         (type.shape == Shape::Instance || type.is_array());
}

class ScalarReplacer {
 public:
  ScalarReplacer(Graph& graph, EscapeLessons& lessons)
      : graph_(graph), round_(graph, lessons), blocks_(graph.blocks.size(), RewrittenBlock(round_)) {}

  void analyze() {
    for (Block* block : graph_.blocks) {
      objects_ = &blocks_[block->index].objects;
      if (block->is_loop_header()) {
        begin_loop(round_, *block, blocks_);
      } else if (block->predecessors.size() > 1) {
        merge_objects(round_, *block, blocks_);
      } else if (!block->predecessors.empty()) {
        *objects_ = blocks_[block->predecessors.front()->index].objects;
        objects_->code.clear();
      }
      for (Node* node : block->nodes) {
        if (!absorb(*node)) objects_->code.push_back(keep(*node));
      }
      if (!(block->end->is(Opcode::Branch) && settle_test(*block->end))) keep(*block->end);
      if (block->loop != nullptr && block == &block->loop->latch())
        end_loop(round_, *block->loop->header, blocks_);
    }
  }

  bool has_found_objects() const { return round_.object_count != 0; }

  void commit() {
    for (const auto& [node, changed] : changes_) *node = changed;
    for (Block* block : graph_.blocks) {
      RewrittenBlock& rewritten = blocks_[block->index];
      for (Node* node : block->nodes) {
        if (Node* value = round_.resolve(node); value != node && !round_.is_name(value))
          node->replacement = value;
      }
      for (const auto& [input, value] : rewritten.phi_inputs) *input = value;
      block->phis = std::move(rewritten.phis);
      block->nodes.clear();
      for (Node* node : rewritten.objects.code) block->append(node);
    }
  }

 private:
  Node& change(Node& node) {
    Node& changed = changes_.emplace_back(&node, node).second;
    changed.inputs = copy_to_arena<Node*>(node.inputs);
    return changed;
  }

  // Its inputs escape.
  Node* keep(Node& node) {
    bool uses_object = false;
    node.for_each_use([&](Node* used) { uses_object |= round_.is_name(round_.resolve(used)); });
    if (!uses_object) return &node;
    Node& changed = change(node);
    for (Node*& input : changed.inputs) input = objects_->real(round_.resolve(input));
    if (node.state != nullptr) changed.state = objects_->describe(node.state);
    return &node;
  }

  bool become(const Node& node, Node* value) {
    round_.aliases[&node] = value;
    return true;
  }

  VirtualObject* virtual_input(const Node& node, size_t index) {
    return index < node.inputs.size() ? objects_->find_virtual(round_.resolve(node.inputs[index])) : nullptr;
  }

  // Says whether the node needs no code, because it only works on a virtual object.
  bool absorb(Node& node) {
    if (node.is(Opcode::New)) return begin_object(node);
    if (node.is(Opcode::Guard) || node.is(Opcode::Select) || node.is(Opcode::Proof)) return absorb_test(node);
    VirtualObject* object = virtual_input(node, 0);
    if (object == nullptr) return false;
    Class& type = *object->layout->type;
    switch (node.op) {
      case Opcode::Refine: return become(node, object->name);
      case Opcode::GetClass: return become(node, graph_.constant(Kind::Reference, bits_of(type.mirror)));
      case Opcode::ArrayLength:
        return type.is_array() && become(node, graph_.integer(Kind::Int, std::ssize(object->members)));
      case Opcode::UnboxVector:
        return object->layout->holds_vector() && &type == node.layout().type &&
               become(node, object->members.front());
      case Opcode::KeepAlive: return refers_to_nothing(*object);
      case Opcode::Lock:
      case Opcode::Unlock: return count_lock(*object, node.is(Opcode::Lock) ? 1 : -1);
      default: return (is_load(node) || is_store(node)) && absorb_access(node, *object);
    }
  }

  bool begin_object(Node& node) {
    if (!may_stay_virtual(node.layout()) || round_.object_count >= tuning::kMaxTrackedObjects) return false;
    const std::span<Node*> members = copy_to_arena<Node*>(node.inputs);
    for (Node*& member : members) member = round_.resolve(member);
    objects_->add({&node, &node.layout(), members});
    return true;
  }

  // Otherwise the object must exist, to keep alive what it refers to.
  static bool refers_to_nothing(const VirtualObject& object) {
    return std::ranges::all_of(object.members, [](const Node* member) {
      return member->kind != Kind::Reference || member->is_constant();
    });
  }

  static bool count_lock(VirtualObject& object, int change) {
    if (object.layout->is_box() || object.locks + change < 0 ||
        !options.jit.allows(Optimization::LockElision))
      return false;
    object.locks += change;
    return true;
  }

  // On a path that cannot run, an access may not fit the object.
  bool absorb_access(const Node& access, VirtualObject& object) {
    int64_t member = -1;
    if (access.is(Opcode::LoadField) || access.is(Opcode::StoreField)) {
      member = object.layout->index_of(access.field());
    } else if (const Node* index = round_.resolve(access.right()); index->is_constant()) {
      if (object.layout->type->is_array() &&
          kind_of(object.layout->type->element_type) == kind_of(access.type))
        member = index->integer();
    }
    if (member < 0 || member >= std::ssize(object.members)) return false;
    if (is_load(access)) return become(access, object.members[member]);
    object.set_member(member, round_.resolve(stored_value(access)));
    return true;
  }

  // Nothing else refers to a virtual object, but a box may be one from the cache.
  std::optional<bool> outcome_of(const Node& test) {
    const VirtualObject* objects[] = {virtual_input(test, 0), virtual_input(test, 1)};
    if (objects[0] == nullptr && objects[1] == nullptr) return std::nullopt;
    Node* operands[] = {round_.resolve(test.left()), round_.resolve(test.right())};
    Facts facts[] = {operands[0]->facts, operands[1]->facts};
    bool is_unique = false;
    for (const int i : {0, 1}) {
      if (objects[i] == nullptr) continue;
      facts[i] = Facts::exactly(*objects[i]->layout->type);
      is_unique |= !objects[i]->layout->is_box();
    }
    if (test.test.relation == Relation::Equal && is_unique)
      return (objects[0] == objects[1]) != test.test.is_negated;
    Node resolved = test;
    resolved.inputs = operands;
    return decide(resolved, facts[0], facts[1]);
  }

  // Leaves a test of constants, for `simplify` to fold.
  bool settle_test(Node& branch) {
    const std::optional<bool> outcome = outcome_of(branch);
    if (!outcome) return false;
    Node& changed = change(branch);
    changed.test = *outcome ? kEqual : kNotEqual;
    changed.inputs[0] = changed.inputs[1] = graph_.null();
    changed.bits = 0;
    return true;
  }

  bool absorb_test(Node& node) {
    if (node.is(Opcode::Select)) {
      const std::optional<bool> outcome = outcome_of(node);
      return outcome && become(node, round_.resolve(node.inputs[*outcome ? 2 : 3]));
    }
    const bool is_proved = node.is(Opcode::Guard)
                               ? outcome_of(node) == true
                               : virtual_input(node, 0) != nullptr || virtual_input(node, 1) != nullptr;
    return is_proved && become(node, objects_->code.emplace_back(graph_.create({.op = Opcode::Anchor})));
  }

  Graph& graph_;
  EscapeRound round_;
  ArenaVector<RewrittenBlock> blocks_;
  VirtualObjects* objects_ = nullptr;  // at the present place
  ArenaVector<std::pair<Node*, Node>> changes_;
};

bool allocates(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [](const Block* block) {
    return std::ranges::any_of(block->nodes, [](const Node* node) { return node->is(Opcode::New); });
  });
}

}  // namespace

bool replace_scalars(Graph& graph) {
  if (!allocates(graph) || JitRecord::of(graph.method).keeps_allocations) return false;
  EscapeLessons lessons(graph);
  for (int round = 0; round < tuning::kMaxEscapeRounds; round++) {
    ScalarReplacer replacer(graph, lessons);
    replacer.analyze();
    if (std::exchange(lessons.has_learnt, false)) continue;
    replacer.commit();
    return replacer.has_found_objects();
  }
  return false;
}

}  // namespace tamp::jit::optimizer
