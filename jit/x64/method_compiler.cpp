// The prologue, and the walk over blocks and bytecodes that picks each template.

#include "jit/x64/method_compiler.h"

#include "jit/code/dependencies.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/plan/liveness.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/constant_pool.h"
#include "runtime/vm/threads/thread.h"

namespace tamp::jit {
namespace {

constexpr int kStackAlignment = 16;
// The joins of an inlined method all come before those of its caller.
constexpr int kRanksPerScope = 1 << 20;

// It takes two operands and cannot throw.
bool is_hoistable(Op op) {
  return (is_between(op, Op::iadd, Op::ddiv) || is_between(op, Op::ishl, Op::lxor)) &&
         info(op).flow == Flow::Next;
}

// What the compiler is about to read has not been touched for long, and it would wait for each line in turn.
template <typename T>
void prefetch(std::span<T> elements) {
  constexpr size_t kLineBytes = 64, kMostBytes = 4 * kLineBytes;
  for (size_t offset = 0; offset < std::min(elements.size_bytes(), kMostBytes); offset += kLineBytes)
    __builtin_prefetch(std::as_bytes(elements).data() + offset);
}

}  // namespace

Compilation compile_method(Method& method, const FlowGraph& graph, int entry_bci) {
  std::optional<Compilation> compilation =
      MethodCompiler(method, entry_bci, /*cautious=*/false).compile(graph);
  if (!compilation) compilation = MethodCompiler(method, entry_bci, /*cautious=*/true).compile(graph);
  CHECK(compilation.has_value());
  return std::move(*compilation);
}

MethodCompiler::MethodCompiler(Method& method, int entry_bci, bool cautious)
    : method_(method),
      entry_bci_(entry_bci),
      cautious_(cautious),
      memory_(method.holder->owner->metadata),
      code_(*memory_.create<CompiledCode>()),
      throw_to_caller_(as_.new_label()) {}

std::optional<Compilation> MethodCompiler::compile(const FlowGraph& graph) {
  Scope scope = make_scope(method_, graph, kHiddenSlots, nullptr);
  scope_ = &scope;
  prologue();
  compile_scope();
  paths_.close_open_edge();
  if (!paths_.loops_hold()) return std::nullopt;
  {
    const ColdPath cold(as_, throw_to_caller_);
    note(StepType::Throw);
    epilogue(true);
  }
  const auto frame_bytes =
      static_cast<int32_t>(align_up(frame_.cell_count() * sizeof(Slot), kStackAlignment));
  memcpy(as_.bufferData() + frame_size_operand_, &frame_bytes, sizeof(frame_bytes));

  code_.method = &method_;
  code_.entry_bci = entry_bci_;
  code_.cell_count = frame_bytes / static_cast<int>(sizeof(Slot));
  code_.start = as_.finish(&code_);
  if (code_.start == nullptr) return Compilation{};
  code_.size = as_.total_size();
  code_.hot_size = as_.hot_size();
  tables_.store_in(code_, memory_);
  return Compilation{&code_, inlined_.total, journal_.finish()};
}

Scope MethodCompiler::make_scope(Method& method, const FlowGraph& graph, int first_local, Join* after_call) {
  prefetch(method.code);
  prefetch(std::span(graph.blocks));
  prefetch(std::span(graph.edges));
  prefetch(std::span(graph.ends_local));
  MethodProfile& profile = MethodProfile::of(method);
  prefetch(profile.branches);
  prefetch(profile.caches);
  depend_on(profile);
  const bool speculates = allows(Optimization::Speculation) && options.jit.count > 0 &&
                          profile.was_interpreted &&
                          JitRecord::of(method).wrong_guesses < tuning::kMaxWrongGuesses &&
                          JitRecord::of(method_).recompilations < tuning::kMaxRecompilations;
  const int depth = scope_ != nullptr ? scope_->depth + 1 : 0;
  Scope scope{method, graph, profile, scope_, after_call, first_local, depth, speculates};
  scope.joins = arena.allocate<Join>(graph.blocks.size());
  for (size_t i = 0; i < graph.blocks.size(); i++) {
    new (scope.joins + i) Join{.rank = static_cast<int>(i) + 1 - depth * kRanksPerScope};
  }
  scope.block = &graph.blocks.front();
  scope.bytecode.bci = scope.block->start;
  if (after_call != nullptr) after_call->rank = (1 - depth) * kRanksPerScope;
  return scope;
}

// The frame's size is known only at the end, and is then written into the instruction.
void MethodCompiler::prologue() {
  as_.push(x86::rbp);
  as_.mov(x86::rbp, x86::rsp);
  as_.long_().sub(x86::rsp, INT32_MAX);
  frame_size_operand_ = as_.offset() - sizeof(int32_t);
  frame_.resize(scope_->first_operand());
  if (entry_bci_ != kMethodEntry) return receive_interpreted_frame();

  receive_arguments();
  poll(throw_to_caller_);
  lock_if_synchronized();
}

void MethodCompiler::receive_arguments() {
  int slot = 0;
  const auto receive = [&](Kind kind, const Facts* facts) {
    Place place;
    if (slot >= kRegisterArguments) {
      place.cell = static_cast<int16_t>(slot);
      as_.mov(kScratch, argument_address(slot));
      as_.mov(cell_address(slot), kScratch);
    } else if (registers_for(kind) == kXmmRegisters) {
      place.reg = static_cast<Reg>(kXmm0 + slot);
      as_.move(place.reg, kArgumentRegisters[slot]);
    } else {
      place.reg = kArgumentRegisters[slot];
    }
    frame_.set(scope_->first_local + slot, frame_.define(kind, place, facts));
    slot += slot_count(kind);
  };
  if (!method_.flags.is_static()) {
    Class* type = method_.holder->is_interface() ? nullptr : method_.holder;
    receive(Kind::Reference, arena.create(Facts{.type = type, .non_null = true}));
  }
  for (const std::string_view parameter : Parameters(method_.descriptor.text())) {
    receive(kind_of(type_of(parameter.front())),
            type_of(parameter.front()) == Type::Reference ? facts_of(parameter) : &kNoFacts);
  }
}

// On-stack replacement: the one argument is the interpreter's Frame.
void MethodCompiler::receive_interpreted_frame() {
  const Gp source = gp64(kArgumentRegisters[0]);
  const auto receive = [&](int slot, Kind kind, const Mem& from) {
    const auto cell = static_cast<int16_t>(slot - kHiddenSlots);
    as_.mov(kScratch, from);
    as_.mov(cell_address(cell), kScratch);
    frame_.set(slot, frame_.define(kind, {.cell = cell}));
  };
  for (int local = 0; local < method_.max_locals; local++) {
    if (!scope_->block->live_in.contains(local)) continue;
    receive(scope_->first_local + local, kind_at_entry(scope_->graph, local),
            x86::ptr(source, (local - method_.max_locals) * static_cast<int>(sizeof(Slot))));
  }
  if (scope_->is_synchronized()) receive(scope_->lock_slot(), Kind::Reference, MEMBER(source, Frame, locked));
}

void MethodCompiler::epilogue(bool throwing) {
  if (throwing)
    as_.stc();
  else
    as_.clc();
  as_.leave();
  as_.ret();
}

// One pass does it, unless a loop with two entries was first reached from the side.
void MethodCompiler::compile_scope() {
  paths_.jump_to_block(*scope_, 0);
  const int block_count = static_cast<int>(scope_->graph.blocks.size());
  for (bool progress = true; progress;) {
    progress = false;
    for (int index = 0; index < block_count; index++) {
      if (scope_->joins[index].edges != nullptr) {
        place_block(index);
        progress = scope_->graph.is_irreducible;
      }
      peeling_.after_block(*scope_, index);
    }
  }
  compile_unwind();
}

// A block that is much rarer than the jump waiting to fall through goes out of line, as exceptions do.
void MethodCompiler::place_block(int index) {
  if (scope_->graph.blocks[index].is_dispatch() || paths_.is_rare(scope_->joins[index]))
    paths_.out_of_line([&] { compile_block(index); });
  else
    compile_block(index);
}

void MethodCompiler::enter(Join& join) {
  reconcile_objects(join);
  paths_.enter(join);
}

void MethodCompiler::compile_block(int index) {
  const Block& block = scope_->graph.blocks[index];
  Join& join = scope_->joins[index];
  scope_->block = &block;
  scope_->bytecode.bci = block.start;
  enter(join);
  note(block.is_dispatch() ? StepType::Dispatch : StepType::Block);
  frame_.for_each_slot(scope_->first_local, scope_->lock_slot(), [&](int slot) {
    if (scope_->is_dead_in(block, slot)) frame_.set(slot, nullptr);
  });
  if (block.peeled_from != kNone) {
    // So that it inlines what the loop proper will.
    paths_.set_frequency(paths_.frequency() * tuning::kAssumedIterations);
    peeling_.begin_first_iteration(*scope_, paths_.frequency(), inlined_.spent);
  }
  if (block.heads_loop != kNone) enter_loop(join, scope_->loop_at(index));
  if (block.is_dispatch()) return compile_dispatch();

  for (int bci = block.start; bci < block.end && paths_.is_reachable(); bci = bytecode().next_bci) {
    new (&scope_->bytecode) Bytecode(decode(scope_->method.code, bci));  // a copy would wait for its stores
    note(StepType::Bytecode);
    frame_.unpin();
    frame_.drop_stale_fields();
    if (options.jit.stress.spills) frame_.run_short_of_registers(bci);
    if (peeling_.innermost() != nullptr && is_hoistable(bytecode().op))
      compile_hoistable_arithmetic();
    else
      compile_bytecode();
  }
  if (paths_.is_reachable()) paths_.jump_to_block(*scope_, scope_->successor(0));
}

// clang-format off
void MethodCompiler::compile_bytecode() {
  using enum Op;
  const Op op = bytecode().op;
  switch (op) {
    case nop: return;
    case aconst_null: return frame_.push(object_constant(nullptr));
    case sipush: return frame_.push(frame_.int_constant(bytecode().operand));
    case lconst_0: case lconst_1: return frame_.push(frame_.constant(Kind::Long, op - lconst_0));
    case fconst_0: case fconst_1: case fconst_2:
      return frame_.push(frame_.constant(Kind::Float, Slot::of(static_cast<jfloat>(op - fconst_0)).bits));
    case dconst_0: case dconst_1:
      return frame_.push(frame_.constant(Kind::Double, Slot::of(static_cast<jdouble>(op - dconst_0)).bits));
    case ldc: return load_constant();

    case iload: case lload: case fload: case dload: case aload: return load_local();
    case istore: case lstore: case fstore: case dstore: case astore: return store_local();
    case iinc: return increment_local();
    case pop: case pop2: case dup: case dup_x1: case dup_x2: case dup2: case dup2_x1: case dup2_x2: case swap:
      return frame_.shuffle(info(op).pops, info(op).pushes);

    case iadd: case ladd: return integer_binary(Inst::kIdAdd);
    case isub: case lsub: return integer_binary(Inst::kIdSub);
    case iand: case land: return integer_binary(Inst::kIdAnd);
    case ior: case lor: return integer_binary(Inst::kIdOr);
    case ixor: case lxor: return integer_binary(Inst::kIdXor);
    case imul: case lmul: return integer_multiply();
    case idiv: case ldiv: return divide(false);
    case irem: case lrem: return divide(true);
    case ineg: case lneg: return integer_negate();
    case ishl: case lshl: return shift(Inst::kIdShl, Inst::kIdShlx);
    case ishr: case lshr: return shift(Inst::kIdSar, Inst::kIdSarx);
    case iushr: case lushr: return shift(Inst::kIdShr, Inst::kIdShrx);
    case i2l: case l2i: return convert_integer();
    case i2b: return narrow(Type::Byte);
    case i2c: return narrow(Type::Char);
    case i2s: return narrow(Type::Short);

    case fadd: case dadd: return floating_binary(Inst::kIdAddss, Inst::kIdAddsd);
    case fsub: case dsub: return floating_binary(Inst::kIdSubss, Inst::kIdSubsd);
    case fmul: case dmul: return floating_binary(Inst::kIdMulss, Inst::kIdMulsd);
    case fdiv: case ddiv: return floating_binary(Inst::kIdDivss, Inst::kIdDivsd);
    case frem: case drem: return floating_remainder();
    case fneg: case dneg: return floating_sign(Inst::kIdXorps, false);
    case i2f: case i2d: case l2f: case l2d: case f2d: case d2f: return convert_to_floating();
    case f2i: case f2l: case d2i: case d2l: return truncate_to_integer();

    case lcmp: case fcmpl: case dcmpl: return three_way_compare(-1);
    case fcmpg: case dcmpg: return three_way_compare(1);
    case ifeq: case ifne: case iflt: case ifge: case ifgt: case ifle:
    case if_icmpeq: case if_icmpne: case if_icmplt: case if_icmpge: case if_icmpgt: case if_icmple:
    case if_acmpeq: case if_acmpne: case ifnull: case ifnonnull: return compare_and_branch();
    case goto_: return paths_.jump_to_block(*scope_, scope_->successor(0));
    case tableswitch: case lookupswitch: return table_or_lookup_switch();
    case ireturn: case lreturn: case freturn: case dreturn: case areturn: case return_: return return_from_method();

    case getstatic: case putstatic: case getfield: case putfield: return field_instruction();
    case arraylength: return array_length();
    case iaload: case laload: case faload: case daload: case aaload: case baload: case caload: case saload:
      return array_load();
    case iastore: case lastore: case fastore: case dastore: case aastore: case bastore: case castore: case sastore:
      return array_store();
    case new_: return new_object();
    case newarray: case anewarray: return new_array();
    case multianewarray: return new_multi_array();
    case checkcast: return check_cast();
    case instanceof: return instance_of();

    case invokevirtual: case invokespecial: case invokestatic: case invokeinterface: case invokedynamic:
      return invoke();
    case athrow: return throw_object();
    case monitorenter: case monitorexit: return monitor_instruction();

    default: UNREACHABLE();  // jsr, ret, and the short forms that `decode` has made general
  }
}
// clang-format on

// A local that dies here moves to the stack, so that the next template may overwrite its register.
void MethodCompiler::load_local() {
  const int slot = scope_->first_local + bytecode().operand;
  frame_.push(frame_.at(slot));
  if (scope_->graph.ends_local[bytecode().bci]) frame_.set(slot, nullptr);
}

void MethodCompiler::store_local() {
  const bool is_dead = scope_->graph.ends_local[bytecode().bci];
  if (!is_dead) escape_if_carried(frame_.top(), bytecode().operand);
  frame_.set(scope_->first_local + bytecode().operand, is_dead ? nullptr : frame_.top());
  frame_.pop();
}

void MethodCompiler::load_constant() {
  const Class& holder = *scope_->method.holder;
  const std::optional<Slot> constant = resolved_constant(holder, bytecode().operand);
  if (!constant) return unresolved_instruction();
  frame_.push(frame_.constant(holder.constants->constant_kind(bytecode().operand), constant->bits));
}

const Position* MethodCompiler::position(Scope& scope) {
  if (scope.last_position == nullptr || scope.last_position->bci != scope.bytecode.bci) {
    const Position* outer = scope.caller != nullptr ? position(*scope.caller) : nullptr;
    scope.last_position = memory_.create<Position>(
        Position{{&scope.method, scope.bytecode.bci, outer}, scope.first_local - kHiddenSlots});
  }
  return scope.last_position;
}

}  // namespace tamp::jit
