// The template JIT's walk: one pass over a method's blocks, and into the methods that it inlines, with one
// template for each bytecode.

#include <algorithm>
#include <optional>

#include "jit/code/code_keeper.h"
#include "jit/plan/callees.h"
#include "jit/plan/jit_record.h"
#include "jit/templates/bytecodes/templates.h"
#include "jit/templates/compile_method.h"
#include "jit/templates/entries.h"
#include "jit/templates/loop_headers.h"
#include "jit/x64/emit/control.h"

namespace tamp::jit {
namespace templates {
namespace {

// The joins of an inlined method all come before those of its caller.
constexpr int kRanksPerScope = 1 << 20;

// What the compiler is about to read has not been touched for long, and it would wait for each line in turn.
template <typename T>
void prefetch(std::span<T> elements) {
  constexpr size_t kLineBytes = 64, kMostBytes = 4 * kLineBytes;
  for (size_t offset = 0; offset < std::min(elements.size_bytes(), kMostBytes); offset += kLineBytes)
    __builtin_prefetch(std::as_bytes(elements).data() + offset);
}

// Under -Xjit:stress=spills, the code traps if a template has left anything in the upper half of an int or a
// float.
void check_upper_half(Context& c, const Value* result) {
  if (result == nullptr || result->is_constant || (result->kind != Kind::Int && result->kind != Kind::Float))
    return;
  const Label is_dirty = c.as.new_label();
  c.frame.copy_to(kR11, result);
  c.as.shr(kScratch, INT32_WIDTH);
  c.as.jnz(is_dirty);
  const SlowPath slow(c, is_dirty);
  c.as.ud2();
}

class MethodCompiler final : private Walk {
 public:
  MethodCompiler(CompiledCode& code, Dependencies& dependencies)
      : context_(as_, tables_, code, dependencies, *this) {}

  Compilation compile(const FlowGraph& graph);

 private:
  const Scope& scope() const override { return *scope_; }
  InlineDecision consider_inlining(Method& named, float frequency) const override;
  void compile_inlined(Method& named, Join& after) override;

  Scope make_scope(Method& method, const FlowGraph& graph, int first_local, Join* after_call) const;
  void compile_scope();
  void place_block(int index);
  void compile_block(int index);
  void compile_bytecodes(const Block& block);

  Assembler as_;
  SideTables tables_{as_};
  Context context_;
  Scope* scope_ = nullptr;
  InlinedBytes inlined_;
};

Compilation MethodCompiler::compile(const FlowGraph& graph) {
  Context& c = context_;
  Scope scope = make_scope(*c.code.method, graph, 0, nullptr);
  scope_ = &scope;
  const emit::FrameSizeField frame_size = emit::enter_frame(as_);
  c.frame.resize(scope.first_operand());
  if (c.code.entry_bci == kMethodEntry) {
    receive_arguments(c);
    emit::poll(c, ExitReason::AtEntry, c.throw_to_caller);
    count_call(c);
    lock_if_synchronized(c);
  } else {
    receive_frame(c);
  }
  compile_scope();
  c.paths.close_open_edge();
  {
    const ColdPath cold(as_, c.throw_to_caller);
    c.journal.step(scope, StepType::Throw);
    emit::throw_to_caller(as_);
  }
  scope_ = nullptr;

  c.code.cell_count = emit::set_frame_size(as_, frame_size, c.frame.cell_count());
  if (!tables_.finish(c.code)) return {.declined_because = kCodeCacheIsFull};
  return {.code = &c.code, .inlined_bytes = inlined_.total, .journal = c.journal.finish()};
}

InlineDecision MethodCompiler::consider_inlining(Method& named, float frequency) const {
  Method& callee = named.body();
  int recursions = 0;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller)
    recursions += &scope->method == &callee ? 1 : 0;
  return decide_inlining({callee, frequency, scope_->depth, recursions, inlined_, context_.frame.size()});
}

void MethodCompiler::compile_inlined(Method& named, Join& after) {
  Method& callee = named.body();
  inlined_.add(callee);
  context_.dependencies.add_inlined(callee);
  Scope scope =
      make_scope(callee, JitRecord::graph_of(callee), context_.frame.size() - callee.argument_slots, &after);
  after.rank = (1 - scope.depth) * kRanksPerScope;
  Scope* const caller = std::exchange(scope_, &scope);
  context_.frame.resize(scope.first_operand());
  lock_if_synchronized(context_);
  compile_scope();
  scope_ = caller;
  context_.journal.step(*scope_, StepType::Return);
}

Scope MethodCompiler::make_scope(Method& method, const FlowGraph& graph, int first_local,
                                 Join* after_call) const {
  prefetch(method.code);
  prefetch(std::span(graph.blocks));
  prefetch(std::span(graph.edges));
  prefetch(std::span(graph.ends_local));
  MethodProfile& profile = MethodProfile::of(method);
  prefetch(profile.branches);
  prefetch(profile.caches);
  const int depth = scope_ != nullptr ? scope_->depth + 1 : 0;
  Scope scope{method,     graph,       profile, scope_,
              after_call, first_local, depth,   may_trust_profile(method, *context_.code.method)};
  scope.joins = arena().allocate<Join>(graph.blocks.size());
  for (size_t i = 0; i < graph.blocks.size(); i++)
    new (scope.joins + i) Join{.rank = static_cast<int>(i) + 1 - depth * kRanksPerScope};
  if (scope.is_synchronized()) scope.unwind = arena().create(Join{});
  scope.block = &graph.blocks.front();
  scope.bytecode.bci = scope.block->start;
  return scope;
}

// One pass does it, unless a loop with two entries was first reached from the side.
void MethodCompiler::compile_scope() {
  context_.paths.jump_to_block(*scope_, 0);
  for (bool may_have_more = true; std::exchange(may_have_more, false);) {
    for (int index = 0; index < std::ssize(scope_->graph.blocks); index++) {
      if (scope_->joins[index].edges == nullptr) continue;
      place_block(index);
      may_have_more = scope_->graph.is_irreducible;
    }
  }
  if (scope_->is_synchronized()) unlock_when_unwinding(context_);
}

// A block that is much rarer than the jump waiting to fall through goes out of line, as exceptions do.
void MethodCompiler::place_block(int index) {
  if (scope_->graph.blocks[index].is_dispatch() || context_.paths.is_rare(scope_->joins[index]))
    context_.paths.out_of_line([&] { compile_block(index); });
  else
    compile_block(index);
}

void MethodCompiler::compile_block(int index) {
  Context& c = context_;
  const Block& block = scope_->graph.blocks[index];
  Join& join = scope_->joins[index];
  scope_->block = &block;
  scope_->bytecode.bci = block.start;
  c.paths.enter(join);
  c.journal.step(*scope_, block.is_dispatch() ? StepType::Dispatch : StepType::Block);
  c.frame.for_each_slot(scope_->first_local, scope_->lock_slot(), [&](int slot) {
    if (scope_->is_dead_in(block, slot)) c.frame.set(slot, nullptr);
  });
  if (block.heads_loop != kNone) enter_loop(c, join, scope_->graph.loops[block.heads_loop]);
  if (block.starts_iteration) count_iteration(c);
  if (block.is_dispatch())
    dispatch_exception(c);
  else
    compile_bytecodes(block);
}

void MethodCompiler::compile_bytecodes(const Block& block) {
  Context& c = context_;
  for (int bci = block.start; bci < block.end && c.paths.is_reachable(); bci = scope_->bytecode.next_bci) {
    new (&scope_->bytecode) Bytecode(decode(scope_->method.code, bci));  // a copy would wait for its stores
    c.journal.step(*scope_, StepType::Bytecode);
    c.frame.begin_bytecode();
    if (options.jit.stress.spills) {
      if (c.frame.size() > scope_->first_operand()) check_upper_half(c, c.frame.top());
      c.frame.run_short_of_registers(bci);
    }
    compile_bytecode(c);
  }
  if (c.paths.is_reachable()) c.paths.jump_to_block(*scope_, scope_->successor(0));
}

}  // namespace
}  // namespace templates

Compilation compile_with_templates(Method& method, int entry_bci, Counting counting,
                                   Dependencies& dependencies) {
  // Only a graph for inlining is worth keeping, but one that has been kept will do here.
  std::optional<FlowGraph> own_graph;
  const FlowGraph* kept = entry_bci == kMethodEntry ? JitRecord::of(method).graph.get() : nullptr;
  const FlowGraph& graph =
      kept != nullptr ? *kept : own_graph.emplace(method, std::max(entry_bci, 0), LoopShape::Rotated);
  if (graph.has_subroutines) return {.declined_because = "uses jsr and ret"};

  CompiledCode& code = create_code(method, entry_bci, Tier::Templates);
  if (counting == Counting::On) templates::create_countdowns(code, graph);
  return templates::MethodCompiler(code, dependencies).compile(graph);
}

}  // namespace tamp::jit
