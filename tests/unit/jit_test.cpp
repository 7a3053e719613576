// The JIT's parts on their own, and the changes of state that a Java program cannot observe.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "jit/code/code_cache.h"
#include "jit/code/installation.h"
#include "jit/plan/callees.h"
#include "jit/plan/jit_record.h"
#include "jit/plan/jit_tuning.h"
#include "jit/plan/liveness.h"
#include "jit/plan/receiver_profiles.h"
#include "jit/x64/parallel_move.h"
#include "runtime/base/system/low_memory.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/threads/monitors.h"
#include "tests/unit/vm_fixture.h"

namespace tamp::jit {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class JitTest : public VmTest {
 protected:
  static Method& named(std::string_view name) { return method("Compiled", name); }

  static FlowGraph graph_of(std::string_view name, int entry_bci = 0) {
    return {named(name).code, named(name).handlers, entry_bci, LoopShape::Rotated};
  }

  static std::vector<int> members(const LocalSet& set) {
    std::vector<int> locals;
    for (int local = 0; local < 256; local++) {
      if (set.contains(local)) locals.push_back(local);
    }
    return locals;
  }

  static std::vector<int> bcis_of(const Method& method, Op op) {
    std::vector<int> bcis;
    for (size_t bci = 0; bci < method.code.size();) {
      const Bytecode bytecode = decode(method.code, static_cast<int>(bci));
      if (bytecode.op == op) bcis.push_back(bytecode.bci);
      bci = bytecode.next_bci;
    }
    return bcis;
  }

  // The loop that the nth `goto` closes.
  static int loop_header(const Method& method, int n) {
    return decode(method.code, bcis_of(method, Op::goto_)[n]).operand;
  }

  static CompiledCode* code_of(Method& method, int entry_bci = kMethodEntry) {
    const std::lock_guard guard(compiler_lock);
    return installed_code(method, entry_bci);
  }

  // Interprets it often enough for the JIT to trust its profile, and then compiles it.
  template <typename... Arguments>
  static CompiledCode& warm_up(Method& method, Arguments... arguments) {
    options.jit.count = 50;
    while (!method.is_compiled()) run(method, arguments...);
    return *code_of(method);
  }

  static bool has_exit(const CompiledCode& code, ExitReason reason) {
    return std::any_of(code.exits.begin(), code.exits.end(),
                       [&](const Exit& exit) { return exit.reason == reason; });
  }

 private:
  Arena arena_;
};

// --- Flow graphs, liveness and loops ---

TEST_F(JitTest, BlocksFollowTheirPredecessors) {
  const FlowGraph graph = graph_of("larger");
  ASSERT_EQ(graph.blocks.size(), 4);
  EXPECT_THAT(graph.successors(graph.blocks[0]), ElementsAre(2, 1)) << "taken, then not taken";
  EXPECT_THAT(graph.successors(graph.blocks[1]), ElementsAre(3));
  EXPECT_THAT(graph.successors(graph.blocks[2]), ElementsAre(3));
  EXPECT_TRUE(graph.successors(graph.blocks[3]).empty());
  EXPECT_TRUE(graph.loops.empty());
}

TEST_F(JitTest, ALocalIsLiveUntilItsLastRead) {
  const FlowGraph graph = graph_of("larger");
  EXPECT_THAT(members(graph.blocks[0].live_in), ElementsAre(0, 1));
  EXPECT_THAT(members(graph.blocks[1].live_in), ElementsAre(0));
  EXPECT_THAT(members(graph.blocks[2].live_in), ElementsAre(1));
  EXPECT_THAT(members(graph.blocks[3].live_in), ElementsAre(2));
  EXPECT_FALSE(graph.ends_local[0]);
  EXPECT_TRUE(graph.ends_local[graph.blocks[1].start]);
}

TEST_F(JitTest, WhatAHandlerReadsIsLiveAllThroughItsRange) {
  const FlowGraph graph = graph_of("quotientOr");
  const Block& covered = graph.blocks[0];
  ASSERT_NE(covered.dispatch, kNone);
  const Block& dispatch = graph.blocks[covered.dispatch];
  EXPECT_TRUE(dispatch.is_dispatch());
  EXPECT_EQ(graph.blocks[graph.successors(dispatch)[0]].start, named("quotientOr").handlers[0].target);
  EXPECT_THAT(members(dispatch.live_in), ElementsAre(2));
  EXPECT_THAT(members(covered.live_in), ElementsAre(0, 1, 2)) << "though 2 is written before it is read";
}

TEST_F(JitTest, AnInnermostLoopIsRotated) {
  for (const char* name : {"sum", "sumOr"}) {
    const FlowGraph graph = graph_of(name);
    ASSERT_EQ(graph.loops.size(), 1) << name;
    const Loop& loop = graph.loops[0];
    const Block& last = graph.blocks[loop.last_block];
    EXPECT_EQ(last.start, loop_header(named(name), 0)) << "the test is at the bottom";
    EXPECT_TRUE(last.starts_iteration && !graph.is_irreducible);
    EXPECT_EQ(std::ranges::count_if(graph.blocks, &Block::starts_iteration), 1);
    EXPECT_THAT(members(loop.stored), ElementsAre(1, 2));
    EXPECT_THAT(loop.used, UnorderedElementsAre(0, 1, 2));
  }
}

TEST_F(JitTest, ALoopStaysAsItIsIfAskedOrIfItHandlesWhatItsTestThrows) {
  const Method& sum = named("sum");
  for (const FlowGraph& graph :
       {FlowGraph(sum.code, sum.handlers, 0, LoopShape::AsWritten), graph_of("retry")}) {
    ASSERT_EQ(graph.loops.size(), 1);
    EXPECT_TRUE(graph.blocks[graph.loops[0].header].starts_iteration && !graph.is_irreducible);
  }
}

TEST_F(JitTest, LoopsNest) {
  const FlowGraph graph = graph_of("nested");
  ASSERT_EQ(graph.loops.size(), 2);
  const Loop& outer = graph.loops[0];
  const Loop& inner = graph.loops[1];
  EXPECT_TRUE(inner.is_innermost && !outer.is_innermost && !graph.is_irreducible);
  EXPECT_TRUE(
      std::includes(outer.blocks.begin(), outer.blocks.end(), inner.blocks.begin(), inner.blocks.end()));
  EXPECT_EQ(graph.blocks[inner.header].loop_depth, 2);
}

TEST_F(JitTest, AGraphMayStartAtALoopHeader) {
  const int header = loop_header(named("nested"), 0);
  const FlowGraph graph = graph_of("nested", header);
  EXPECT_EQ(graph.blocks[0].start, header);
  EXPECT_THAT(members(graph.blocks[0].live_in), ElementsAre(0, 1, 3, 5, 6));
  EXPECT_EQ(kind_at_entry(graph, 3), Kind::Double);
  EXPECT_EQ(kind_at_entry(graph, 5), Kind::Int);
}

TEST(FlowGraphTest, FindsALoopWithTwoEntries) {
  const auto byte = [](Op op) { return static_cast<uint8_t>(op); };
  const uint8_t code[] = {byte(Op::iload_0), byte(Op::ifeq), 0,    4,     // into the middle
                          byte(Op::nop),                                  // into the top
                          byte(Op::iload_0), byte(Op::ifne), 0xff, 0xfe,  // back to the top
                          byte(Op::return_)};
  const Arena arena;
  EXPECT_TRUE(FlowGraph(code, {}, 0, LoopShape::AsWritten).is_irreducible);
}

TEST(LocalSetTest, GrowsPastOneWord) {
  LocalSet set;
  LocalSet other;
  other.add(200);
  EXPECT_TRUE(set.add_all(other));
  EXPECT_FALSE(set.add_all(other));
  EXPECT_TRUE(set.contains(200) && !set.contains(200 - 64) && !set.contains(1000));
}

// --- Parallel moves ---

constexpr int kMovedPlaces = 5;
using Contents = std::array<uint64_t, kMovedPlaces>;

// Runs the moves as a function that first fills the places from an array, and afterwards writes them back.
Contents run_moves(ParallelMove moves, std::span<const Location> places, Contents contents) {
  const std::lock_guard guard(compiler_lock);
  Assembler as;
  const auto element = [](int n) { return x86::qword_ptr(x86::rdi, n * static_cast<int>(sizeof(uint64_t))); };
  const auto copy = [&](Location to, Location from) {
    ParallelMove single;
    single.add(to, from);
    single.emit(as);
  };
  as.push(x86::rbp);
  as.mov(x86::rbp, x86::rsp);  // the cells lie in the red zone
  for (int n = 0; n < kMovedPlaces; n++) {
    as.load(kRax, element(n));
    copy(places[n], Location::reg(kRax));
  }
  moves.emit(as);
  for (int n = 0; n < kMovedPlaces; n++) {
    copy(Location::reg(kRax), places[n]);
    as.store(element(n), kRax);
  }
  as.pop(x86::rbp);
  as.ret();
  // Without an owner it would count as a stub, and those have little room.
  static auto* const owner = new (allocate_low_memory(sizeof(CompiledCode))) CompiledCode();
  owner->start = as.finish(owner);
  reinterpret_cast<void (*)(uint64_t*)>(const_cast<uint8_t*>(owner->start))(contents.data());
  free_code(*owner);
  return contents;
}

TEST_F(JitTest, EveryAssignmentAmongFivePlacesHappensAtOnce) {
  const Location places[] = {Location::reg(kRcx), Location::reg(kRdx), Location::reg(kXmm0),
                             Location::cell(0), Location::cell(1)};
  const Contents before = {11, 22, 33, 44, 55};
  constexpr uint64_t kConstant = uint64_t{7} << 40;
  constexpr int kSources = kMovedPlaces + 1;
  for (int choices = 0; choices < kSources * kSources * kSources * kSources * kSources; choices++) {
    ParallelMove moves;
    Contents expected;
    for (int to = 0, rest = choices; to < kMovedPlaces; to++, rest /= kSources) {
      const int from = rest % kSources;
      moves.add(places[to], from < kMovedPlaces ? places[from] : Location{Location::In::Constant, kConstant});
      expected[to] = from < kMovedPlaces ? before[from] : kConstant;
    }
    ASSERT_EQ(run_moves(moves, places, before), expected);
  }
}

// --- Jumps ---

// The assembler links jumps itself, so asmjit is the reference: near and far, backward and forward.
TEST_F(JitTest, JumpsAreThoseThatAsmjitWouldEmit) {
  const std::lock_guard guard(compiler_lock);
  static auto* const owner = new (allocate_low_memory(sizeof(CompiledCode))) CompiledCode();
  const auto emit = [](auto& as, auto back, auto ahead, int padding) {
    as.bind(back);
    for (int i = 0; i < padding; i++) as.nop();
    for (int condition = 0; condition < 16; condition++) {
      as.j(static_cast<CondCode>(condition), back);
      as.jmp(back);
      as.j(static_cast<CondCode>(condition), ahead);
      as.jmp(ahead);
    }
    as.bind(ahead);
  };
  for (int padding = 0; padding < 140; padding++) {
    asmjit::CodeHolder expected;
    expected.init(asmjit::Environment::host());
    x86::Assembler reference(&expected);
    emit(reference, reference.newLabel(), reference.newLabel(), padding);

    Assembler as;
    emit(as, as.new_label(), as.new_label(), padding);
    owner->start = as.finish(owner);
    ASSERT_EQ(as.hot_size(), reference.offset());
    EXPECT_TRUE(std::equal(owner->start, owner->start + as.hot_size(), reference.bufferData())) << padding;
    free_code(*owner);
  }
}

// --- Inline caches and guards ---

TEST_F(JitTest, CompiledCodeTakesItsInlineCacheThroughEveryState) {
  using enum InlineCache::State;
  Object* shapes[] = {run<Object*>(named("shape"), 3), run<Object*>(named("shape"), 4),
                      run<Object*>(named("shape"), 0)};
  Method& caller = named("cornersOf");
  run(named("sidesOf"), shapes[0]);  // resolves the call that both make
  ASSERT_TRUE(tiers.compiler->compile(caller));
  const CompiledCode* code = code_of(caller);
  const InlineCache& cache = MethodProfile::of(caller).caches.front();
  const auto corners = [&](int index) { return run<jint>(caller, shapes[index]); };

  EXPECT_EQ(cache.state(), Empty);
  EXPECT_EQ(corners(0) + corners(0), 6);
  EXPECT_EQ(cache.state(), Monomorphic);
  EXPECT_EQ(corners(1) + corners(0) + corners(1), 11);
  EXPECT_EQ(cache.state(), Polymorphic);
  EXPECT_EQ(corners(2) + corners(2) + corners(1) + corners(0), 7);
  EXPECT_EQ(cache.state(), Megamorphic);
  EXPECT_EQ(cache.misses, 1) << "after the first miss, the code goes to the itable without the runtime";
  EXPECT_EQ(code_of(caller), code);
  EXPECT_FALSE(MethodProfile::of(caller).was_interpreted);
}

TEST_F(JitTest, AnInlinedMethodGivesWayToANewOverride) {
  Method& caller = named("legsPlus");
  const jlong extra = jlong{1} << 40;
  Object* dog = run<Object*>(named("dog"));
  const CompiledCode& first = warm_up(caller, dog, extra);
  EXPECT_TRUE(has_exit(first, ExitReason::Overridden));
  EXPECT_EQ(run<jlong>(caller, dog, extra), extra + 4);
  EXPECT_FALSE(first.is_discarded);

  Object* hen = run<Object*>(named("hen"));
  EXPECT_EQ(run<jlong>(caller, hen, extra), extra + 2);
  EXPECT_TRUE(first.is_discarded);

  const CompiledCode& second = warm_up(caller, hen, extra);
  EXPECT_EQ(run<jlong>(caller, dog, extra) + run<jlong>(caller, hen, extra), 2 * extra + 6);
  EXPECT_FALSE(second.is_discarded);
}

TEST_F(JitTest, AClassGuardGivesWayToANewClass) {
  Method& caller = named("sidesOf");
  const CompiledCode& code = warm_up(caller, run<Object*>(named("shape"), 3));
  EXPECT_TRUE(has_exit(code, ExitReason::UnexpectedClass));
  EXPECT_EQ(run<jint>(caller, run<Object*>(named("shape"), 4)), 104);
  EXPECT_TRUE(code.is_discarded);
  EXPECT_EQ(MethodProfile::of(caller).caches.front().state(), InlineCache::State::Polymorphic);
}

TEST_F(JitTest, ANewPathLeavesAnInlinedSynchronizedMethod) {
  Method& caller = named("scaledHalf");
  const CompiledCode& code = warm_up(caller, 8);
  const auto exit = std::ranges::find(code.exits, ExitReason::Unreached, &Exit::reason);
  ASSERT_NE(exit, code.exits.end());
  EXPECT_EQ(exit->position->method, &named("halfOfEven"));
  EXPECT_EQ(run<jint>(caller, 7), 63);
  EXPECT_TRUE(code.is_discarded);
  EXPECT_FALSE(holds_lock(thread(), *caller.holder->mirror));
}

TEST_F(JitTest, UnderStressAGuardFailsOnceAndTheCodeStays) {
  options.jit.stress.guards = true;
  Method& clamp = named("clamp");
  const BranchProfile& interpreted = MethodProfile::of(clamp).branches.front();
  const CompiledCode& code = warm_up(clamp, 5);  // and has run it once
  EXPECT_EQ(interpreted.taken, options.jit.count + 1);
  EXPECT_EQ(run<jint>(clamp, 5), 5);
  EXPECT_EQ(interpreted.taken, options.jit.count + 1);
  EXPECT_FALSE(code.is_discarded);
}

TEST_F(JitTest, ASharedMethodHasAProfileUnderEachCaller) {
  options.jit.hot = INT32_MAX;
  Object* shapes[] = {run<Object*>(named("shape"), 3), run<Object*>(named("shape"), 4),
                      run<Object*>(named("shape"), 0)};
  Method& shared = named("sharedCorners");
  for (Object* shape : shapes) run(shared, shape);
  const int call = bcis_of(shared, Op::invokeinterface)[0];
  const auto cache_under = [&](const CodePosition* caller) {
    return &receivers_under({&shared, call, caller});
  };
  const auto call_in = [&](const char* name, const CodePosition* caller = nullptr) {
    return CodePosition{&named(name), bcis_of(named(name), Op::invokestatic)[0], caller};
  };
  const CodePosition outer = call_in("outerUser");
  const CodePosition first = call_in("firstUser");
  const CodePosition first_in_outer = call_in("firstUser", &outer);
  const CodePosition second = call_in("secondUser");
  EXPECT_EQ(cache_under(&first), cache_under(nullptr));
  EXPECT_EQ(cache_under(nullptr)->state(), InlineCache::State::Megamorphic);

  warm_up(*first.method, shapes[0]);
  CompiledCode& second_code = warm_up(*second.method, shapes[1]);
  for (int i = 0; i < 9; i++) run(*first.method, shapes[0]);
  Dependencies dependencies;
  EXPECT_EQ(only_class_in(*cache_under(&first), dependencies), &shapes[0]->type());
  EXPECT_EQ(cache_under(&first)->entries[0].hits, 10);
  EXPECT_EQ(only_class_in(*cache_under(&second), dependencies), &shapes[1]->type());

  EXPECT_EQ(cache_under(&first_in_outer), cache_under(&first)) << "until the outer method has counted";
  warm_up(*outer.method, shapes[2]);
  EXPECT_EQ(only_class_in(*cache_under(&first_in_outer), dependencies), &shapes[2]->type());

  const InlineCache* before = cache_under(&second);
  {
    const std::lock_guard guard(compiler_lock);
    discard(second_code);
  }
  warm_up(*second.method, shapes[0]);
  for (int i = 0; i < 3; i++) run(*second.method, shapes[2]);
  EXPECT_EQ(cache_under(&second), before);
  EXPECT_EQ(before->entries[1].receiver, &shapes[0]->type());
  EXPECT_EQ(before->misses, 3);
}

// --- Tiers ---

TEST_F(JitTest, OptimisedCodeSupersedesTheTemplatesAndFallsBackToTheInterpreter) {
  options.jit.hot = 10;
  Method& sign = named("sign");
  const JitRecord& record = JitRecord::of(sign);
  const CompiledCode& first = warm_up(sign, 5);  // and has run it once
  for (int call = 1; call < 10; call++) run(sign, 5);
  EXPECT_EQ(code_of(sign), &first);
  EXPECT_EQ(run<jint>(sign, 5), 1);
  ASSERT_EQ(code_of(sign)->tier, Tier::Optimizer);
  EXPECT_EQ(sign.entry, code_of(sign)->start);
  EXPECT_TRUE(first.is_discarded && record.recompilations == 0);

  EXPECT_EQ(run<jint>(sign, -5), -1);
  EXPECT_FALSE(sign.is_compiled());
  EXPECT_EQ(record.optimized_discards, 1);
  const CompiledCode& second = warm_up(sign, 5);
  EXPECT_TRUE(second.tier == Tier::Templates && !second.countdowns.empty());
}

TEST_F(JitTest, AMethodThatIsGivenUpStopsCountingInMidLoop) {
  options.jit.hot = 1000;
  options.jit.disabled.add(Optimization::Speculation);  // or the end of the loop would discard its code
  Method& series = named("series");
  JitRecord& record = JitRecord::of(series);
  EXPECT_FALSE(warm_up(series, 1).countdowns.empty());
  record.optimized_discards = tuning::kMaxOptimizedDiscards;
  EXPECT_EQ(run<jlong>(series, 10'000), 50'005'000);
  EXPECT_NE(record.not_optimized_because, nullptr);
  for (const CompiledCode* code : {code_of(series), code_of(series, loop_header(series, 0))}) {
    ASSERT_NE(code, nullptr);
    EXPECT_TRUE(code->tier == Tier::Templates && code->countdowns.empty());
  }
}

// --- On-stack replacement ---

TEST_F(JitTest, CompiledCodeTakesOverALongLoop) {
  Method& triangle = named("triangle");
  const jlong n = 10 * jlong{MethodProfile::loop_period()};
  EXPECT_EQ(run<jlong>(triangle, static_cast<jint>(n)), n * (n + 1) / 2);
  EXPECT_FALSE(triangle.is_compiled());
  EXPECT_LE(MethodProfile::of(triangle).branches.front().not_taken, MethodProfile::loop_period() + 1)
      << "the interpreter ran no more iterations than these";
}

TEST_F(JitTest, UnderStressEveryLoopIsTakenOver) {
  options.jit.stress.osr = true;
  options.jit.disabled.add(Optimization::Speculation);  // or the end of each loop would discard its code
  Method& two_loops = named("twoLoops");
  for (int call = 0; call < 5; call++) EXPECT_EQ(run<jint>(two_loops, 3), 303);
  EXPECT_NE(code_of(two_loops, loop_header(two_loops, 0)), nullptr);
  EXPECT_NE(code_of(two_loops, loop_header(two_loops, 1)), nullptr);
}

}  // namespace
}  // namespace tamp::jit
