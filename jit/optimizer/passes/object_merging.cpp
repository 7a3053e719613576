#include "jit/optimizer/passes/object_merging.h"

#include <algorithm>
#include <bit>

namespace tamp::jit::optimizer {
namespace {

Node* new_phi(Graph& graph, Block& block, RewrittenBlock& rewritten, std::span<Node* const> inputs) {
  return rewritten.phis.emplace_back(
      graph.create({.op = Opcode::Phi, .kind = inputs.front()->kind, .block = &block}, inputs));
}

// A phi has no position of its own, and its object may yet be allocated.
VirtualObject renamed(VirtualObject object, Node& phi) {
  phi.position = object.name->position;
  object.name = &phi;
  return object;
}

// Whether another phi of the block takes the same value from one predecessor.
bool is_shared(const EscapeRound& round, const Block& block, const Node& phi, size_t edge) {
  const Node* value = round.resolve(phi.inputs[edge]);
  return std::ranges::any_of(block.phis, [&](const Node* other) {
    return other != &phi && round.resolve(other->inputs[edge]) == value;
  });
}

class Merger {
 public:
  Merger(EscapeRound& round, Block& join, std::span<RewrittenBlock> blocks)
      : round_(round), join_(join), merged_(blocks[join.index]), sources_(join.predecessors.size()) {
    for (const Block* predecessor : join.predecessors) paths_.push_back(&blocks[predecessor->index].objects);
  }

  // One object's escape may be that of others, so all escapes are settled before any phi is made.
  void merge() {
    for (int before = -1; std::exchange(before, round_.allocation_count) != round_.allocation_count;) {
      for (const VirtualObject& object : paths_.front()->all()) {
        if (find_sources(object.name) && merged_into() == nullptr) settle_escapes();
      }
      for (Node* phi : join_.phis) {
        if (is_one_object(*phi)) continue;
        if (find_sources(*phi)) {
          settle_escapes();
        } else {
          for (size_t i = 0; i < paths_.size(); i++) paths_[i]->real(round_.resolve(phi->inputs[i]));
        }
      }
    }
    for (const VirtualObject& object : paths_.front()->all()) {
      if (find_sources(object.name)) merged_.objects.add(merge_sources());
    }
    for (Node* phi : join_.phis) merge_phi(*phi);
  }

 private:
  // Each says whether every path has an object to merge.
  bool find_sources(const Node* name) {
    if (name == nullptr) return false;
    std::ranges::transform(paths_, sources_.begin(), [&](VirtualObjects* path) { return path->find(name); });
    return std::ranges::count(sources_, nullptr) == 0;
  }

  bool find_sources(const Node& phi) {
    if (phi.kind != Kind::Reference || round_.lessons.is_real_phi.get(&phi) != 0) return false;
    for (size_t i = 0; i < paths_.size(); i++) {
      sources_[i] = paths_[i]->find_virtual(round_.resolve(phi.inputs[i]));
      if (sources_[i] == nullptr || !sources_[i]->has_shape_of(*sources_[0]) ||
          is_shared(round_, join_, phi, i))
        return false;
    }
    return true;
  }

  bool is_one_object(const Node& phi) const {
    const Node* first = round_.resolve(phi.left());
    return round_.is_name(first) &&
           std::ranges::all_of(phi.inputs, [&](Node* input) { return round_.resolve(input) == first; });
  }

  Node* merged_into() const {
    const auto found = std::ranges::find_if(
        sources_, [](const VirtualObject* source) { return source->merged_into != nullptr; });
    return found != sources_.end() ? (*found)->merged_into : nullptr;
  }

  bool differs(size_t member) const {
    return std::ranges::any_of(sources_, [&](const VirtualObject* source) {
      return source->members[member] != sources_[0]->members[member];
    });
  }

  void settle_escapes() {
    const bool stays_virtual = std::ranges::all_of(sources_, [&](const VirtualObject* source) {
      return source->is_virtual() && source->has_shape_of(*sources_[0]);
    });
    for (size_t i = 0; i < paths_.size(); i++) {
      if (!stays_virtual) paths_[i]->real(sources_[i]->name);
      for (size_t member = 0; stays_virtual && member < sources_[i]->members.size(); member++) {
        if (round_.is_name(sources_[i]->members[member]) && differs(member))
          paths_[i]->real(sources_[i]->members[member]);
      }
    }
  }

  template <typename ValueOn>
  Node* merge_values(ValueOn value_on) {
    ArenaVector<Node*> values;
    for (size_t i = 0; i < paths_.size(); i++) values.push_back(paths_[i]->real(value_on(i)));
    if (std::ranges::count(values, values.front()) == std::ssize(values)) return values.front();
    return new_phi(round_.graph, join_, merged_, values);
  }

  VirtualObject merge_sources() {
    VirtualObject object = *sources_.front();
    object.merged_into = merged_into();
    if (object.merged_into != nullptr) return object;
    if (!object.is_virtual()) {
      object.allocated = merge_values([&](size_t i) { return sources_[i]->name; });
      return object;
    }
    for (size_t member = 0; member < object.members.size(); member++) {
      if (differs(member))
        object.set_member(member, merge_values([&](size_t i) { return sources_[i]->members[member]; }));
    }
    return object;
  }

  void merge_phi(Node& phi) {
    if (is_one_object(phi)) {
      round_.aliases[&phi] = round_.resolve(phi.left());
    } else if (find_sources(phi)) {
      merged_.objects.add(renamed(merge_sources(), phi));
      for (const VirtualObject* source : sources_) {
        if (VirtualObject* survivor = merged_.objects.find(source->name)) survivor->merged_into = &phi;
      }
    } else {
      merged_.phis.push_back(&phi);
      for (size_t i = 0; i < paths_.size(); i++)
        merged_.phi_inputs.emplace_back(&phi.inputs[i], paths_[i]->real(round_.resolve(phi.inputs[i])));
    }
  }

  EscapeRound& round_;
  Block& join_;
  RewrittenBlock& merged_;
  ArenaVector<VirtualObjects*> paths_;
  ArenaVector<const VirtualObject*> sources_;  // one from each path
};

// --- Loops ---

template <typename Visit>
void for_each_changing_member(const EscapeRound& round, const Block& header, const Node* name, Visit visit) {
  for (uint32_t rest = round.lessons.in_loop(header, name).changing_members; rest != 0; rest &= rest - 1)
    visit(std::countr_zero(rest));
}

// The object that a phi of the header takes over from one predecessor; null if it must be a real phi.
VirtualObject* carried_object(const EscapeRound& round, const Block& header, const Node& phi, size_t edge,
                              VirtualObjects& path) {
  if (phi.kind != Kind::Reference || round.lessons.is_real_phi.get(&phi) != 0) return nullptr;
  VirtualObject* object = path.find_virtual(round.resolve(phi.inputs[edge]));
  return object != nullptr && !is_shared(round, header, phi, edge) ? object : nullptr;
}

void settle_escapes_before_loop(EscapeRound& round, const Block& header, VirtualObjects& entry) {
  const auto settle_members = [&](const VirtualObject& object, const Node* name) {
    for_each_changing_member(round, header, name, [&](size_t member) {
      if (member < object.members.size()) entry.real(object.members[member]);
    });
  };
  for (int before = -1; std::exchange(before, round.allocation_count) != round.allocation_count;) {
    for (const VirtualObject& object : entry.all()) {
      if (!object.is_virtual() || object.merged_into != nullptr) continue;
      if (round.lessons.in_loop(header, object.name).escapes) entry.real(object.name);
      settle_members(object, object.name);
    }
    for (const Node* phi : header.phis) {
      if (const VirtualObject* carried = carried_object(round, header, *phi, 0, entry))
        settle_members(*carried, phi);
      else
        entry.real(round.resolve(phi->left()));
    }
  }
}

// Null if the back edge does not bring one that can take its place.
VirtualObject* successor_of(const EscapeRound& round, const Block& header, const VirtualObject& assumed,
                            RewrittenBlock& loop, VirtualObjects& latch) {
  VirtualObject* next = latch.find(assumed.name);
  if (assumed.name->block == &header) {
    next = carried_object(round, header, *assumed.name, 1, latch);
    if (next == nullptr || (loop.at_header.find(next->name) != nullptr && next->name->block != &header))
      return nullptr;
  }
  return next->is_virtual() && next->has_shape_of(assumed) ? next : nullptr;
}

}  // namespace

void merge_objects(EscapeRound& round, Block& join, std::span<RewrittenBlock> blocks) {
  Merger(round, join, blocks).merge();
}

void begin_loop(EscapeRound& round, Block& header, std::span<RewrittenBlock> blocks) {
  RewrittenBlock& loop = blocks[header.index];
  VirtualObjects& entry = blocks[header.loop->preheader().index].objects;
  settle_escapes_before_loop(round, header, entry);
  loop.objects = entry;
  loop.objects.code.clear();
  for (Node* phi : header.phis) {
    if (const VirtualObject* carried = carried_object(round, header, *phi, 0, entry)) {
      loop.objects.find(carried->name)->merged_into = phi;
      loop.objects.add(renamed(*carried, *phi));
    } else {
      loop.phis.push_back(phi);
      loop.phi_inputs.emplace_back(&phi->inputs[0], entry.real(round.resolve(phi->left())));
    }
  }
  for (VirtualObject& object : loop.objects.all()) {
    if (!object.is_virtual() || object.merged_into != nullptr) continue;
    for_each_changing_member(round, header, object.name, [&](int member) {
      if (member >= std::ssize(object.members)) return;
      Node* const first = entry.real(object.members[member]);
      Node* const inputs[] = {first, first};
      loop.member_phis.push_back({object.name, member, new_phi(round.graph, header, loop, inputs)});
      object.set_member(member, loop.member_phis.back().phi);
    });
  }
  loop.at_header = loop.objects;
}

void end_loop(EscapeRound& round, Block& header, std::span<RewrittenBlock> blocks) {
  RewrittenBlock& loop = blocks[header.index];
  VirtualObjects& latch = blocks[header.loop->latch().index].objects;
  for (Node* phi : header.phis) {
    if (!round.is_name(phi))
      loop.phi_inputs.emplace_back(&phi->inputs[1], latch.real(round.resolve(phi->right())));
  }
  for (const auto [name, member, phi] : loop.member_phis) {
    if (const VirtualObject* next = successor_of(round, header, *loop.at_header.find(name), loop, latch))
      phi->inputs[1] = latch.real(next->members[member]);
  }

  for (const VirtualObject& assumed : loop.at_header.all()) {
    if (!assumed.is_virtual() || assumed.merged_into != nullptr) continue;
    const VirtualObject* next = successor_of(round, header, assumed, loop, latch);
    if (next == nullptr) {
      if (assumed.name->block == &header)
        round.lessons.learn_real_phi(assumed.name);
      else
        round.lessons.learn({.header = &header, .name = assumed.name, .escapes = true});
      continue;
    }
    if (next->merged_into != nullptr) round.lessons.learn_real_phi(next->merged_into);
    uint32_t changed = 0;
    for (size_t member = 0; member < assumed.members.size(); member++)
      changed |= uint32_t{next->members[member] != assumed.members[member]} << member;
    if ((changed & ~round.lessons.in_loop(header, assumed.name).changing_members) != 0)
      round.lessons.learn({.header = &header, .name = assumed.name, .changing_members = changed});
  }
}

}  // namespace tamp::jit::optimizer
