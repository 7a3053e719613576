// A method's blocks in the order in which they are compiled, with its loops and live locals. It depends on
// the bytecode alone, so one graph serves every place where the method is inlined. Invariant: an edge leads
// to a later block, or else to a loop header.
#pragma once

#include <span>
#include <vector>

#include "jit/plan/local_set.h"
#include "runtime/classfile/bytecode.h"
#include "runtime/meta/method.h"

namespace tamp::jit {

inline constexpr int kNone = -1;

// A run of bytecodes [start, end). Rotating a loop copies a block, so several may share a run.
//
// A *dispatch* block has no bytecodes. Exceptions thrown under one list of handlers meet there, and its
// `start` is a bci that those handlers cover.
struct Block {
  int start = 0;
  int end = 0;
  int first_successor = 0;
  int successor_count = 0;
  int dispatch = kNone;    // where this block's exceptions go
  int heads_loop = kNone;  // index of the loop whose header this is
  int loop_depth = 0;
  // Each iteration of some loop starts here in the bytecode. Rotation moves this block to the bottom of the
  // loop.
  bool starts_iteration = false;
  LocalSet live_in;

  bool is_dispatch() const { return start == end; }
};

struct Loop {
  int header = 0;
  int last_block = 0;
  std::vector<int> blocks;
  LocalSet stored;
  std::vector<int> used;  // the locals that it reads or writes, the busiest first
  bool is_innermost = true;
};

enum class LoopShape : uint8_t { AsWritten, Rotated };  // see loops.h

struct FlowGraph {
  // `entry_bci` is 0, or a loop header for on-stack replacement. Block 0 starts there.
  FlowGraph(Bytes code, std::span<const ExceptionHandler> handlers, int entry_bci, LoopShape shape);
  // The same, but under a debugger a local is live wherever it has a value.
  FlowGraph(const Method& method, int entry_bci, LoopShape shape);

  // Of a branch: taken, then not taken. Of a switch: the default, then each case. Of a dispatch block: each
  // handler that covers it.
  std::span<const int> successors(const Block& block) const {
    return {edges.data() + block.first_successor, static_cast<size_t>(block.successor_count)};
  }

  template <typename Visit>
  void for_each_target(const Block& block, Visit visit) const {
    for (const int successor : successors(block)) visit(successor);
    if (block.dispatch != kNone) visit(block.dispatch);
  }

  template <typename Visit>
  void for_each_bytecode(const Block& block, Visit visit) const {
    for (int bci = block.start; bci < block.end;) {
      const Bytecode bytecode = decode(code, bci);
      visit(bytecode);
      bci = bytecode.next_bci;
    }
  }

  // Sorts the blocks that can be reached from `entry` into reverse postorder, and drops the others.
  void put_in_order(int entry);

  Bytes code;
  std::vector<Block> blocks;
  std::vector<int> edges;
  std::vector<Loop> loops;
  // Indexed by bci: the local that this bytecode loads, stores or increments is dead afterwards.
  std::vector<uint8_t> ends_local;
  std::vector<Kind> kinds_at_entry;  // of the locals; only under a debugger
  bool has_subroutines = false;      // jsr or ret: nothing else is filled in
  bool is_irreducible = false;       // a loop can be entered other than through its header
};

}  // namespace tamp::jit
