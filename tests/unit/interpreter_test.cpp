// The interpreter on its own: a JIT that only takes notes stands in for the real one.
#include <gmock/gmock.h>

#include <vector>

#include "interp/handlers/handlers.h"
#include "interp/translated_code.h"
#include "runtime/meta/profile.h"
#include "runtime/vm/execution/slot_stack.h"
#include "runtime/vm/execution/tiers.h"
#include "runtime/vm/threads/monitors.h"
#include "tests/unit/vm_fixture.h"

namespace tamp::interp {
namespace {

using testing::ElementsAre;

// It declines every method, and passes on what concerns code that is compiled already.
class WatchingCompiler final : public Compiler {
 public:
  Compiler* real = nullptr;
  const Method* watched = nullptr;
  int method_requests = 0;
  std::vector<int> loop_requests;  // by bci
  bool takes_loops = false;        // and then answers with the local in slot 1

  bool compile(Method& method) override {
    method_requests += &method == watched;
    return false;
  }
  const void* loop_entry(Method& method, int bci) override {
    if (&method != watched) return nullptr;
    loop_requests.push_back(bci);
    return takes_loops ? this : nullptr;
  }
  Result<Slot> run_loop(Thread& /*thread*/, const void* /*entry*/, Frame& frame) override {
    EXPECT_EQ(frame.position, nullptr);
    return locals_of(frame)[1];
  }

  void drop_queued_work(Thread& thread, CallerHolds holds) override { real->drop_queued_work(thread, holds); }
  void wake_guards() override {}
  std::span<Method* const> inlined_at(const void* /*return_address*/) const override { return {}; }
  bool is_caller_opaque(const MachineFrame& /*callee*/) const override { return true; }
  bool deoptimize_caller(const MachineFrame& /*callee*/) override { return false; }
  std::optional<Slot> local_in_caller(const MachineFrame& /*callee*/, const CodePosition& /*position*/,
                                      int /*local*/) const override {
    return std::nullopt;
  }
  void outdate_all_code() override {}
  bool drop_outdated_code() override { return false; }
  bool is_outdated(const void* /*return_address*/) const override { return false; }
  void shut_down() override { real->shut_down(); }
  Result<Slot> run(Thread& thread, Method& method, const Slot* arguments) override {
    return real->run(thread, method, arguments);
  }
  const CodePosition* position_at(const void* address) const override { return real->position_at(address); }
  void add_roots(const MachineFrame& exit, RootSet& roots) const override { real->add_roots(exit, roots); }
};

class InterpreterTest : public VmTest {
 protected:
  void SetUp() override {
    VmTest::SetUp();
    compiler.real = std::exchange(tiers.compiler, &compiler);
  }
  void TearDown() override {
    tiers.compiler = compiler.real;
    VmTest::TearDown();
  }

  static Method& named(std::string_view name) { return method("Interpreted", name); }

  static int bci_of(const Method& method, Op op) {
    Bytecode bytecode = decode(method.code, 0);
    while (bytecode.op != op) bytecode = decode(method.code, bytecode.next_bci);
    return bytecode.bci;
  }

  template <typename Format = Instruction>
  static Format& first_instruction(Method& method) {
    return static_cast<Format&>(*TranslatedCode::of(method).start());
  }

  static Slot resume(std::initializer_list<FrameImage> frames) {
    const Result<Slot> result = tiers.interpreter->resume(thread(), frames);
    EXPECT_TRUE(result.ok());
    return result.value();
  }

  // `outer(base, divisor)` inside its call of `inner`, which is about to divide.
  static jlong resume_inner_and_outer(jlong base, jint divisor) {
    Method& outer = named("outer");
    Method& inner = named("inner");
    Object* lock = inner.holder->mirror;
    monitor_enter(thread(), *lock);
    const Slot dead_locals[4] = {};
    const Slot outer_operands[] = {Slot::of(base), {}};
    const Slot inner_operands[] = {Slot::of(1000), Slot::of(divisor)};
    const Slot result =
        resume({{&outer, bci_of(outer, Op::invokestatic), dead_locals, outer_operands},
                {&inner, bci_of(inner, Op::idiv), std::span(dead_locals, 1), inner_operands, lock}});
    EXPECT_FALSE(holds_lock(thread(), *lock));
    return result.as<jlong>();
  }

  WatchingCompiler compiler;
};

// --- Translation and linking ---

TEST_F(InterpreterTest, LoadsAndStoresBecomeOperands) {
  Method& sum = named("sumOfThree");
  const Binary* adds = &first_instruction<Binary>(sum);
  EXPECT_EQ(adds[0].handler, binary_handler(Op::iadd, Source::Slot, Source::Slot));
  EXPECT_EQ(adds[0].result, -kSlotBytes) << "the last local";
  EXPECT_EQ(adds[1].result, operand_offset(0));
  EXPECT_EQ(adds[2].handler, binary_handler(Op::iadd, Source::Accumulator, Source::Slot));
  EXPECT_EQ(static_cast<const Instruction&>(adds[3]).handler, return_handler(Type::Int, Source::Accumulator));
  EXPECT_EQ(run<jint>(sum, 1, 2), 6);
}

TEST_F(InterpreterTest, LinksOnFirstUse) {
  Method& read = named("readCounter");
  EXPECT_EQ(first_instruction(read).handler, unlinked_field_handler(Op::getstatic));
  EXPECT_EQ(run<jint>(read), 7);
  EXPECT_EQ(first_instruction(read).handler, get_static_handler(Type::Int));
}

TEST_F(InterpreterTest, StaysUnlinkedWhileAClassIsBeingInitialised) {
  Method& read = named("readSlowToStart");
  load("Interpreted$SlowToStart");
  ASSERT_NE(read.translated.load(), nullptr) << "the initialiser has called it";
  EXPECT_EQ(first_instruction(read).handler, unlinked_field_handler(Op::getstatic));
  EXPECT_EQ(run<jint>(read), 5);
  EXPECT_EQ(first_instruction(read).handler, get_static_handler(Type::Int));
}

TEST_F(InterpreterTest, ALinkedCallDoesAnAccessorsWorkItself) {
  EXPECT_EQ(run<jint>(named("throughBox"), 100), 200);
  const auto calls_of = [](const char* name) {
    return options.jit.count - method("Interpreted$Box", name).countdown;
  };
  EXPECT_EQ(calls_of("content"), 3) << "once to resolve the field, and once to link each of two calls";
  EXPECT_EQ(calls_of("fill"), 1);
}

// --- Profiles and counts ---

TEST_F(InterpreterTest, AnInlineCacheChangesStateWithItsReceivers) {
  Method& caller = named("cornersOf");
  const InlineCache& cache = MethodProfile::of(caller).caches.front();
  const auto corners = [&](jint kind) { return run<jint>(caller, run<Object*>(named("shape"), kind)); };
  EXPECT_EQ(cache.state(), InlineCache::State::Empty);
  EXPECT_EQ(corners(0) + corners(0), 6);
  EXPECT_EQ(cache.state(), InlineCache::State::Monomorphic);
  EXPECT_EQ(corners(1) + corners(0) + corners(1), 11);
  EXPECT_EQ(cache.state(), InlineCache::State::Polymorphic);
  EXPECT_EQ(corners(2), 0);
  EXPECT_EQ(cache.state(), InlineCache::State::Megamorphic);

  EXPECT_EQ(cache.entries[0].hits, 3);
  EXPECT_EQ(cache.entries[1].hits, 2);
  EXPECT_EQ(cache.entries[1].target, &method("Interpreted$Square", "corners"));
  EXPECT_EQ(cache.misses, 1);
}

TEST_F(InterpreterTest, CountsBothWaysOfABranch) {
  Method& count = named("countOdd");
  EXPECT_EQ(run<jint>(count, 7), 3);
  const MethodProfile& profile = MethodProfile::of(count);
  EXPECT_TRUE(profile.was_interpreted);
  const auto counts = [&](int index) {
    return std::pair<int, int>(profile.branches[index].taken, profile.branches[index].not_taken);
  };
  EXPECT_EQ(counts(0), std::pair(1, 7));
  EXPECT_EQ(counts(1), std::pair(4, 3));
}

TEST(BranchProfile, MissesOnlyWhatNoPatternForetells) {
  const auto miss_rate = [](int runs, auto is_taken) {
    BranchProfile profile{};
    for (int run = 0; run < runs; run++) profile.record(is_taken(run));
    return profile.miss_rate();
  };
  const auto erratic = [](int run) { return (0x9E3779B97F4A7C15 >> run % 64 & 1) != 0; };
  EXPECT_GT(miss_rate(64, erratic), 0.2);
  EXPECT_EQ(miss_rate(60, erratic), 0) << "too few runs to tell";
  EXPECT_LT(miss_rate(100, [](int run) { return (0x9E3779B9 >> run % 30 & 1) != 0; }), 0.05);
  EXPECT_GT(miss_rate(400, [&](int run) { return run < 320 && erratic(run); }), 0.2) << "despite a quiet end";
  EXPECT_LT(miss_rate(100, [](int run) { return run > 80; }), 0.05);
}

TEST_F(InterpreterTest, NotesFailedChecksAndReachedHandlers) {
  Method& divide = named("divideOrZero");
  const MethodProfile& profile = MethodProfile::of(divide);
  EXPECT_EQ(run<jint>(divide, 6, 2), 3);
  EXPECT_FALSE(profile.has(bci_of(divide, Op::idiv), Note::Threw));
  EXPECT_EQ(run<jint>(divide, 6, 0), 0);
  EXPECT_TRUE(profile.has(bci_of(divide, Op::idiv), Note::Threw));
  EXPECT_TRUE(profile.has(divide.handlers.front().target, Note::Reached));
}

TEST_F(InterpreterTest, AsksOnceToCompileAHotMethod) {
  Method& hot = named("calledOften");
  compiler.watched = &hot;
  options.jit.count = 3;
  for (int i = 0; i < 3; i++) run(hot);
  EXPECT_EQ(compiler.method_requests, 0);
  for (int i = 0; i < 20; i++) run(hot);
  EXPECT_EQ(compiler.method_requests, 1);
}

TEST_F(InterpreterTest, OffersAHotLoopOnceInEachPeriod) {
  Method& spin = named("spin");
  compiler.watched = &spin;
  const int period = MethodProfile::loop_period();
  const int header = decode(spin.code, bci_of(spin, Op::goto_)).operand;
  EXPECT_EQ(run<jint>(spin, 2 * period - 1), 4 * period - 2);
  EXPECT_THAT(compiler.loop_requests, ElementsAre(header, header));

  compiler.takes_loops = true;
  EXPECT_EQ(run<jint>(spin, INT32_MAX), 2 * (period - 1)) << "the sum when the loop was handed over";
  EXPECT_EQ(compiler.method_requests, 1);
}

// --- Resuming ---

TEST_F(InterpreterTest, ResumesBetweenTwoBytecodesThatItFuses) {
  Method& larger = named("larger");
  const int branch = bci_of(larger, Op::ifle);
  const Slot dead_locals[4] = {};
  const auto resume_with = [&](jint comparison) {
    const Slot operands[] = {Slot::of(comparison)};
    return resume({{&larger, branch, dead_locals, operands}}).as<jint>();
  };
  EXPECT_EQ(resume_with(1), 1);
  EXPECT_EQ(resume_with(-1) + resume_with(0), 4);
  EXPECT_EQ(MethodProfile::of(larger).branch_at(branch).taken, 2);
  EXPECT_EQ(MethodProfile::of(larger).branch_at(branch).not_taken, 1);
}

TEST_F(InterpreterTest, ResumedCalleeReturnsToItsCaller) {
  EXPECT_EQ(resume_inner_and_outer(1L << 40, 4), (1L << 40) + 250);
}

TEST_F(InterpreterTest, ResumedCalleeThrowsToItsCaller) { EXPECT_EQ(resume_inner_and_outer(5, 0), -1); }

}  // namespace
}  // namespace tamp::interp
