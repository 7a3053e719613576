// Finds which locals are live: read again, on some path, before they are written.
#pragma once

#include "jit/plan/arena.h"
#include "jit/plan/flow_graph.h"

namespace tamp::jit {

// The loads, stores and increments of a method's locals, gathered while its blocks are found.
class LocalAccesses {
 public:
  struct Access {
    uint16_t bci;
    uint16_t local;
    bool reads;
  };

  explicit LocalAccesses(Bytes code)
      : accesses_(arena().allocate<Access>(code.size())),
        count_before_(arena().allocate<uint16_t>(code.size() + 1)) {
    count_before_[0] = 0;
  }

  // Takes every bytecode, in order. Each is written down and kept by moving on, since a branch here would
  // mostly be mispredicted.
  void consider(const Bytecode& bytecode) {
    const bool reads = bytecode.loads_local() | (bytecode.op == Op::iinc);
    accesses_[count_] = {static_cast<uint16_t>(bytecode.bci), static_cast<uint16_t>(bytecode.operand), reads};
    count_ += reads | bytecode.stores_local();
    count_before_[bytecode.next_bci] = count_;
  }

  std::span<const Access> in(const Block& block) const {
    return {accesses_ + count_before_[block.start], accesses_ + count_before_[block.end]};
  }

 private:
  Access* accesses_;
  uint16_t* count_before_;  // by bci
  uint16_t count_ = 0;
};

// Fills in `Block::live_in` and `FlowGraph::ends_local`. What a block's handlers read is live all through it.
void find_live_locals(FlowGraph& graph, const LocalAccesses& accesses);

// Makes each local live wherever it holds a value on every path, so that a debugger can read it.
void keep_assigned_locals(FlowGraph& graph, const Method& method);

// What kind of value a local holds at the graph's entry, where it is live.
Kind kind_at_entry(const FlowGraph& graph, int local);

}  // namespace tamp::jit
