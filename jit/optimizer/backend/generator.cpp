#include "jit/optimizer/backend/generator.h"

#include <algorithm>

#include "jit/optimizer/backend/block_layout.h"
#include "jit/optimizer/backend/instructions.h"
#include "jit/optimizer/backend/joins.h"
#include "jit/optimizer/backend/mixed_assembler.h"
#include "jit/optimizer/backend/step_recorder.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/plan/jit_tuning.h"
#include "jit/x64/emit/control.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/frame.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit::optimizer {
namespace {

// A short header that tests for the end is emitted again at the latch, so that an iteration takes one jump.
bool is_repeated_at_latch(const Block& block) {
  if (!block.is_loop_header() || !block.end->is(Opcode::Branch) ||
      std::ssize(block.nodes) > tuning::kMaxRepeatedHeaderNodes)
    return false;
  const Loop& loop = *block.loop;
  const bool is_only_block = loop.blocks.size() == 2 && loop.latch().nodes.empty();
  return !is_only_block && std::ranges::count(block.nodes, Opcode::Call, &Node::op) == 0;
}

bool calls_java(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [](const Block* block) {
    return std::ranges::any_of(block->nodes, [](const Node* node) {
      return node->is(Opcode::Call) || node->is(Opcode::CallRuntime) || node->is(Opcode::Initialize);
    });
  });
}

class Generator {
 public:
  Generator(const Graph& graph, CompiledCode& code, std::span<const CallDecision> decisions)
      : graph_(graph),
        code_(code),
        liveness_(graph),
        steps_(c_, decisions, graph.remarks),
        entries_(graph.blocks.size()),
        saved_at_end_(graph.blocks.size()) {
    c_.uses_vector_api = graph.uses_vector_api;
  }

  Compilation generate() {
    const emit::FrameSizeField frame_size = emit::enter_frame(as_);
    receive_parameters();
    for (const Block* block : graph_.blocks) emit_block(*block);
    layout_.finish();
    {
      const ColdPath cold(as_, c_.throw_to_caller);
      steps_.note_throw();
      emit::throw_to_caller(as_);
    }
    if (c_.registers.cell_count() > tuning::kMaxFrameCells)
      return {.declined_because = "too many live values"};
    code_.cell_count = emit::set_frame_size(as_, frame_size, c_.registers.cell_count());
    if (!c_.tables.finish(code_)) return {.declined_because = kCodeCacheIsFull};
    return {.code = &code_, .notes = steps_.finish()};
  }

 private:
  // --- The entry ---

  // On-stack replacement has one argument, the interpreter's Frame.
  Mem interpreted_slot(int slot) const {
    const Gp frame = gp64(kArgumentRegisters[0]);
    const int locals = graph_.method.max_locals;
    return slot == locals ? MEMBER(frame, Frame, locked)
                          : x86::ptr(frame, (slot - locals) * static_cast<int>(sizeof(Slot)));
  }

  void receive_parameters() {
    const bool is_call = graph_.entry_bci == kMethodEntry;
    Allocation& entry = entries_.front().emplace(Allocation{.in_cell = ValueSet(liveness_.value_count())});
    for (Node* node : graph_.entry().nodes) {
      if (!node->is(Opcode::Parameter)) continue;
      const auto slot = static_cast<int>(node->bits);
      if (is_call && slot < kRegisterArguments) {
        const Reg reg = node->is_floating() ? static_cast<Reg>(kXmm0 + slot) : kArgumentRegisters[slot];
        as_.move(reg, kArgumentRegisters[slot]);
        entry.in_register[reg] = node;
      } else {
        as_.mov(kScratch, is_call ? argument_address(slot) : interpreted_slot(slot));
        as_.mov(cell_address(c_.registers.cell_of(*node)), kScratch);
        entry.in_cell.add(*node);
      }
    }
  }

  // --- Blocks ---

  void emit_block(const Block& block) {
    c_.registers.enter(block, *entries_[block.index]);
    const bool is_empty = block.nodes.empty() && block.end->is(Opcode::Jump) && !block.is_loop_header();
    if (is_empty) {
      const Block& next = *block.successors.front();
      saved_at_end_[block.index] = c_.registers.allocation().in_cell;
      const bool repeats_header = next.index <= block.index && is_repeated_at_latch(next);
      if (moves_on_edge(block, next).empty() && !repeats_header) return layout_.pass_over(block, next);
    }
    if (block.is_loop_header() && block.loop->is_innermost)
      layout_.align(is_repeated_at_latch(block) ? *graph_.blocks[block.index + 1] : block);
    layout_.begin(block);
    // A method that calls nothing cannot overflow the stack by much, and its caller polls.
    const bool polls = &block == &graph_.entry() ? calls_java(graph_) : !is_repeated_at_latch(block);
    emit_code_of(block, polls ? Polls::Yes : Polls::No);
  }

  enum class Polls : bool { No, Yes };

  void emit_code_of(const Block& block, Polls polls) {
    steps_.note_block();
    for (Node* node : block.nodes) {
      if (block.end->is(Opcode::Catch) && node == block.nodes.back())
        c_.edge_to_handler = [&] { return edge_to(block, 1); };
      begin(*node);
      if (!node->is(Opcode::Poll) || polls == Polls::Yes) emit_node(c_);
      c_.registers.finish(*node);
    }
    c_.edge_to_handler = nullptr;
    begin(*block.end);
    emit_end(block);
    c_.registers.finish(*block.end);
  }

  void begin(Node& node) {
    c_.node = &node;
    steps_.note_node(node);
  }

  // --- Edges ---

  ParallelMove moves_on_edge(const Block& from, const Block& to) {
    std::optional<Allocation>& entry = entries_[to.index];
    if (!entry && to.is_loop_header())
      entry = allocation_at_loop_header(c_.registers, liveness_, *to.loop);
    else if (!entry && to.predecessors.size() > 1)
      entry = allocation_at_join(c_.registers, liveness_, from, to, saved_at_end_[to.dominator->index]);
    else if (!entry)
      entry = c_.registers.allocation();
    return moves_to(c_.registers, liveness_, from, to, *entry);
  }

  // For a block with several successors, each of which starts as this one is now.
  Label edge_to(const Block& block, int successor) {
    entries_[block.successors[successor]->index] = c_.registers.allocation();
    return layout_.label_of(*block.successors[successor]);
  }

  void emit_jump(const Block& block) {
    const Block& next = *block.successors.front();
    moves_on_edge(block, next).emit(as_);
    if (next.index > block.index || !is_repeated_at_latch(next)) return layout_.jump(next);
    c_.registers.enter(next, *entries_[next.index]);
    emit_code_of(next, Polls::Yes);
  }

  // A repeated header mostly leaves its values just where it did the first time, and needs no moves.
  void emit_branch(const Block& block) {
    const CondCode holds = emit_test(c_);
    const Block& if_true = *block.successors[0];
    const Block& if_false = *block.successors[1];
    ParallelMove moves_if_true = moves_on_edge(block, if_true),
                 moves_if_false = moves_on_edge(block, if_false);
    if (moves_if_true.empty() && moves_if_false.empty()) return layout_.branch(holds, if_true, if_false);
    const Label otherwise = as_.new_label();
    as_.j(x86::negateCond(holds), otherwise);
    moves_if_true.emit(as_);
    as_.jmp(layout_.label_of(if_true));
    as_.bind(otherwise);
    moves_if_false.emit(as_);
    layout_.jump(if_false);
  }

  void emit_switch(const Block& block) {
    const Reg key = c_.registers.use(block.end->left());
    const Reg spare = c_.registers.temporary();
    ArenaVector<Label> targets;
    for (int i = 0; i < std::ssize(block.successors); i++) targets.push_back(edge_to(block, i));
    ArenaVector<emit::SwitchCase> cases;
    for (const Case& one : block.end->cases()) cases.push_back({one.key, targets[one.successor]});
    emit::switch_on(as_, key, spare, cases, targets.front());
  }

  void emit_end(const Block& block) {
    const Node& end = *block.end;
    saved_at_end_[block.index] = c_.registers.allocation().in_cell;
    switch (end.op) {
      case Opcode::Jump:
      case Opcode::Catch: return emit_jump(block);
      case Opcode::Branch: return emit_branch(block);
      case Opcode::Switch: return emit_switch(block);
      case Opcode::Return:
        if (end.inputs.empty())
          as_.move_immediate(kRax, 0);
        else
          c_.registers.copy_to(kRax, *end.left());
        c_.end_vectors_of_api();
        return emit::return_to_caller(as_);
      default:
        if (!end.inputs.empty())
          as_.store(MEMBER(kThread, Thread, pending_exception), c_.registers.use(end.left()));
        return end.is(Opcode::Throw) ? emit::throw_to_caller(as_) : c_.deoptimize(end.reason);
    }
  }

  const Graph& graph_;
  CompiledCode& code_;
  const Liveness liveness_;
  MixedAssembler as_{liveness_.has_vectors()};
  Context c_{as_, liveness_, code_};
  BlockLayout layout_{as_, graph_};
  StepRecorder steps_;
  // By block.
  ArenaVector<std::optional<Allocation>> entries_;
  ArenaVector<ValueSet> saved_at_end_;
};

}  // namespace

Compilation generate_code(const Graph& graph, CompiledCode& code, std::span<const CallDecision> decisions) {
  return Generator(graph, code, decisions).generate();
}

}  // namespace tamp::jit::optimizer
