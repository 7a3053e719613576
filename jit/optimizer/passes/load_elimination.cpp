// Reuses what a field or an element is known to hold, until something may have written to it.
//
//   p.x = a; q.y = b; return p.x;      becomes      p.x = a; q.y = b; return a;
#include <algorithm>

#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/passes/known_contents.h"
#include "jit/optimizer/passes/passes.h"
#include "runtime/meta/field.h"

namespace tamp::jit::optimizer {
namespace {

bool is_final(const Node& access) {
  return (access.is(Opcode::LoadField) || access.is(Opcode::StoreField)) && access.field().is_trusted_final &&
         !access.field().flags.is_static();
}

class LoadEliminator {
 public:
  explicit LoadEliminator(Graph& graph) : graph_(graph), at_end_(graph.blocks.size()) {}

  bool run() {
    for (Block* block : graph_.blocks) {
      enter(*block);
      std::erase_if(block->nodes, [&](Node* node) { return is_needless(*node); });
      at_end_[block->index] = std::move(contents_);
    }
    return has_changed_;
  }

  ArenaVector<Contents> take_contents() { return std::move(at_end_); }

 private:
  void enter(Block& block) {
    if (block.predecessors.empty()) return;
    contents_ = at_end_[block.predecessors.front()->index];
    if (block.is_loop_header()) {
      const Writes writes(*block.loop);
      std::erase_if(contents_, [&](const Known& known) { return writes.may_change(known.address); });
    } else if (block.predecessors.size() > 1) {
      std::erase_if(contents_, [&](Known& known) { return !merge(block, known); });
    }
  }

  // Says whether every predecessor knows the address. A phi that no load comes to use is removed again.
  bool merge(Block& block, Known& merged) {
    values_.clear();
    for (const Block* predecessor : block.predecessors) {
      const Known* known = find(at_end_[predecessor->index], merged.address);
      if (known == nullptr) return false;
      merged.is_final &= known->is_final;
      merged.is_stored |= known->is_stored;
      values_.push_back(known->value);
    }
    if (std::ranges::count(values_, merged.value) == std::ssize(values_)) return true;
    merged.value = graph_.add_phi(block, merged.value->kind, values_);
    has_changed_ = true;
    return true;
  }

  void remember(const Known& known) {
    if (std::ssize(contents_) == tuning::kMaxKnownLoads) contents_.erase(contents_.begin());
    contents_.push_back(known);
  }

  bool is_needless(Node& node) {
    if (node.is(Opcode::New) && !node.layout().holds_vector()) {
      for (int i = 0; i < std::ssize(node.inputs); i++)
        remember({Address::of_member(node, i), current(node.inputs[i])});
    } else if (is_plain_access(node)) {
      if (is_load(node)) return is_needless_load(node);
      note_store(node);
    } else if (const Reach reach = reach_of(node); reach != Reach::Nothing) {
      std::erase_if(contents_,
                    [&](const Known& known) { return !known.is_final && is_within(known.address, reach); });
    }
    return false;
  }

  bool is_needless_load(Node& load) {
    const Address address = Address::of(load);
    const Known* known = find(contents_, address);
    if (known == nullptr) remember({address, &load, is_final(load)});
    if (known == nullptr || !can_stand_for(*known->value, load)) return false;
    load.replacement = known->value;
    return has_changed_ = true;
  }

  void note_store(const Node& store) {
    const Address address = Address::of(store);
    std::erase_if(contents_, [&](const Known& known) { return known.address.may_alias(address); });
    remember({address, current(stored_value(store)), is_final(store), /*is_stored=*/true});
  }

  Graph& graph_;
  ArenaVector<Contents> at_end_;
  Contents contents_;
  ArenaVector<Node*> values_;
  bool has_changed_ = false;
};

}  // namespace

ArenaVector<Contents> contents_after_blocks(Graph& graph) {
  LoadEliminator eliminator(graph);
  eliminator.run();
  return eliminator.take_contents();
}

bool eliminate_loads(Graph& graph) { return LoadEliminator(graph).run(); }

}  // namespace tamp::jit::optimizer
