// Where each value of a lowered graph is live, and where it is used. Values are numbered from zero by their
// `id`, and each node has a position: its number in the order of the blocks.
#pragma once

#include <bit>

#include "jit/code/calling_convention.h"
#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

// It is rare within its loop, and goes out of line.
bool is_cold(const Block& block);
float calls_per_iteration(const Loop& loop);

inline bool is_value(const Node& node) {
  return node.kind != Kind::Void && node.nature() != Nature::Floating && !node.is_fused;
}

class ValueSet {
 public:
  ValueSet() = default;
  explicit ValueSet(size_t values) : words_((values + kWordBits - 1) / kWordBits) {}

  bool contains(const Node& value) const { return (words_[value.id / kWordBits] & mask(value)) != 0; }
  void add(const Node& value) { words_[value.id / kWordBits] |= mask(value); }
  void remove(const Node& value) { words_[value.id / kWordBits] &= ~mask(value); }

  void add_all(const ValueSet& other) {
    for (size_t i = 0; i < words_.size(); i++) words_[i] |= other.words_[i];
  }
  void keep_only(const ValueSet& other) {
    for (size_t i = 0; i < words_.size(); i++) words_[i] &= other.words_[i];
  }

  // With the id of each.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0; i < words_.size(); i++) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
        visit(static_cast<int>(i * kWordBits) + std::countr_zero(rest));
    }
  }

 private:
  static constexpr size_t kWordBits = 64;
  static uint64_t mask(const Node& value) { return uint64_t{1} << value.id % kWordBits; }

  ArenaVector<uint64_t> words_;
};

struct Lifetime {
  Node* value;
  int start, end;         // it is not live outside these
  ArenaVector<int> uses;  // as an input, outside cold blocks
  // Where it will be wanted: in the register of a phi that it flows into, or in a fixed one.
  const Node* phi = nullptr;
  Reg wanted_in = kNoRegister;
};

class Liveness {
 public:
  explicit Liveness(const Graph& graph);

  size_t value_count() const { return lifetimes_.size(); }
  Node& value(int id) const { return *lifetimes_[id].value; }
  const Lifetime& of(const Node& value) const { return lifetimes_[value.id]; }

  const ValueSet& live_in(const Block& block) const {
    return blocks_[block.index].live_in;
  }  // without its phis
  const ValueSet& live_out(const Block& block) const { return blocks_[block.index].live_out; }
  int first_position(const Block& block) const {
    return blocks_[block.index].first_position;
  }  // of its nodes
  int last_position(const Block& block) const {
    return first_position(block) + static_cast<int>(block.nodes.size());
  }
  bool has_vectors() const { return has_vectors_; }
  bool outlives_shortcut(const Node& value) const;

 private:
  struct InBlock {
    int first_position;
    ValueSet live_in, live_out;
  };

  void number_values(const Graph& graph);
  void find_live_sets(const Graph& graph);
  void find_lifetimes(const Block& block);

  ArenaVector<Lifetime> lifetimes_;
  ArenaVector<InBlock> blocks_;
  ArenaVector<int> shortcut_positions_;
  bool has_vectors_ = false;
};

}  // namespace tamp::jit::optimizer
