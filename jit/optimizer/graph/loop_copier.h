// Copies the blocks of a loop, for unrolling and unswitching. A copy comes unconnected: its header has no
// predecessor and its latch no successor. Its exits join those of the original.
#pragma once

#include <deque>

#include "jit/optimizer/graph/graph.h"

namespace tamp::jit::optimizer {

class LoopCopier {
 public:
  class Copy {
   public:
    Copy(const Graph& graph, const Loop& loop) : loop_(loop), nodes_(graph) {}

    Block& of(const Block& original) const { return *blocks_[original.index - loop_.header->index]; }
    Node* of(Node* original) const {
      return nodes_.get(original) != nullptr ? nodes_.get(original) : original;
    }
    // For the phis of the header, in their order.
    ArenaVector<Node*> next_values() const;

   private:
    friend class LoopCopier;

    const Loop& loop_;
    ArenaVector<Block*> blocks_;
    NodeMap<Node*> nodes_;
  };

  LoopCopier(Graph& graph, const Loop& loop);

  const Copy& copy();
  // The loop keeps its back edge, but loses its entry. Gives the values that its phis had there.
  ArenaVector<Node*> disconnect_preheader();
  // `from` ends with a jump, and becomes the first predecessor of a header.
  static void connect(Block& from, Block& header, std::span<Node* const> values);
  // Gives the code after the loop the values of whichever copy has run, and analyses the control flow.
  void finish();

 private:
  struct Exit {
    const Block* block;
    const Copy* copy;  // null for the original
  };

  // What stands for a value of the loop where exits meet.
  struct Merged {
    const Block* block;
    const Node* original;
    Node* value;
  };

  Block& exit_to(Block& target, const Copy* copy);
  Node* copy_of(const Node& node, Copy& copy, Block& block);
  Node* value_at(Block* block, Node* value);
  void repair_uses(Block& block);

  Graph& graph_;
  const Loop& loop_;
  std::deque<Copy> copies_;
  ArenaVector<Exit> exits_;
  ArenaVector<Merged> merged_;
};

int code_size(const Loop& loop);  // in nodes that need instructions

}  // namespace tamp::jit::optimizer
