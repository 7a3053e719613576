// The emitters and exits that both compilers share, in the forms that the templates alone would not reach.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "jit/code/installation.h"
#include "jit/plan/jit_record.h"
#include "jit/x64/emit/allocation.h"
#include "jit/x64/emit/arithmetic.h"
#include "jit/x64/emit/control.h"
#include "jit/x64/emit/locks.h"
#include "jit/x64/side_tables.h"
#include "runtime/base/arithmetic.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/field.h"
#include "runtime/meta/profile.h"
#include "runtime/object/heap_ref.h"
#include "runtime/vm/linking/loading.h"
#include "runtime/vm/threads/monitors.h"
#include "tests/unit/vm_fixture.h"

namespace tamp::jit {
namespace {

// Code that stands in for a method, and is installed as a loop entry so that no call finds it. Its arguments
// come in rdi and rsi.
class Snippet final : public Emitter {
 public:
  explicit Snippet(Method& method)
      : Emitter(assembler_),
        code(*method.holder->owner->metadata.create<CompiledCode>(
            CompiledCode{.owner = method.holder->owner})),
        start(at(method, 0)) {
    code.method = &method;
    code.entry_bci = 0;
    emit::set_frame_size(as, emit::enter_frame(as), 0);
  }

  void record_runtime_call() override { tables.add_site(start, 0, {}); }
  void describe_site(ExitReason /*reason*/) override {}
  void record_java_call() override { UNREACHABLE(); }

  static const Position* at(Method& method, int bci, const Position* caller = nullptr, int first_slot = 0) {
    return method.holder->owner->metadata.create<Position>(Position{{&method, bci, caller}, first_slot});
  }

  void give(Reg result) {
    as.move(kRax, result);
    emit::return_to_caller(as);
  }

  Result<Slot> try_run(Slot first = {}, Slot second = {}) {
    if (code.start == nullptr) {
      const std::lock_guard guard(compiler_lock);
      CHECK(tables.finish(code));
      install(code);
    }
    static const EnterFunction enter = make_enter_stub();
    const Slot arguments[kRegisterArguments] = {first, second};
    return enter(Thread::current(), *code.method, arguments, code.start);
  }

  template <typename T, typename... Arguments>
  T run(Arguments... arguments) {
    const Result<Slot> result = try_run(Slot::of(arguments)...);
    CHECK(result.ok());
    return result.value().as<T>();
  }

 private:
  Arena arena_;
  Assembler assembler_;

 public:
  SideTables tables{assembler_};
  CompiledCode& code;
  const Position* const start;
};

class EmittersTest : public VmTest {
 protected:
  static Method& named(std::string_view name) { return method("Emitted", name); }

  static uint32_t offset_of(const Class& type, std::string_view name) {
    return std::ranges::find(type.fields, Symbol::intern(name), &Field::name)->offset;
  }

  // Leaves into `first`, which returns what the exit has put in its local.
  template <typename Describe>
  static Object* rebuilt(Describe describe, Slot argument = {}) {
    Snippet snippet(named("first"));
    ExitBuilder exit(snippet.tables, 1);
    exit.set_slot(0, describe(exit));
    exit.leave(snippet.start, ExitReason::Stress);
    Object* object = snippet.try_run(argument).value().as<Object*>();
    EXPECT_FALSE(snippet.code.is_discarded);
    return object;
  }

  template <typename T>
  static void check_division(const emit::ConstantDivision& division, Reg result) {
    constexpr T kMax = std::numeric_limits<T>::max();
    const auto divisor = static_cast<T>(division.divisor);
    Snippet snippet(named("number"));
    emit::divide_by_constant(snippet.as, division, result, kRdi);
    snippet.give(result);
    for (const T near : {T{0}, divisor, java::neg(divisor), java::mul<T>(divisor, 1234567), kMax,
                         static_cast<T>(kMax / divisor * divisor)}) {
      for (const T step : {-1, 0, 1}) {
        const T dividend = java::add(near, step);
        if (dividend < 0 && division.non_negative) continue;
        const T expected =
            division.wanted == emit::DivisionResult::Quotient ? dividend / divisor : dividend % divisor;
        ASSERT_EQ(snippet.run<uint64_t>(dividend), Slot::of(expected).bits) << dividend << " by " << divisor;
      }
    }
  }
};

// --- Emitters ---

TEST_F(EmittersTest, DividesByAConstantIntoAnyRegister) {
  using enum emit::DivisionResult;
  const int64_t sizes[] = {
      2, 3, 7, 10, 1 << 30, INT32_MAX, int64_t{1} << 31, (int64_t{1} << 32) + 1, int64_t{1} << 62, INT64_MAX};
  for (const int64_t size : sizes) {
    for (int form = 0; form < 8; form++) {
      emit::ConstantDivision division{Kind::Long, (form & 1) != 0 ? Quotient : Remainder,
                                      (form & 2) != 0 ? size : -size, (form & 4) != 0};
      for (const Reg result : {kRdi, kRsi, kRax, kRdx}) {
        division.kind = Kind::Long;
        check_division<jlong>(division, result);
        division.kind = Kind::Int;
        if (division.is_possible()) check_division<jint>(division, result);
      }
    }
  }
}

TEST_F(EmittersTest, TheMinimumMayReplaceEitherOperand) {
  constexpr Reg kFirst = kXmm0, kSecond = kXmm0 + 1, kOther = kXmm0 + 2;
  for (const Reg result : {kFirst, kSecond, kOther}) {
    Snippet snippet(named("number"));
    snippet.as.move(kFirst, kRdi);
    snippet.as.move(kSecond, kRsi);
    emit::floating_extreme(snippet.as, emit::Extreme::Min, Kind::Double, result, kFirst, kSecond);
    snippet.give(result);
    EXPECT_EQ(snippet.run<jdouble>(1.0, 2.0) + snippet.run<jdouble>(4.0, 3.0), 4.0);
    EXPECT_TRUE(std::signbit(snippet.run<jdouble>(0.0, -0.0)) &&
                std::signbit(snippet.run<jdouble>(-0.0, 0.0)));
    EXPECT_TRUE(std::isnan(snippet.run<jdouble>(1.0, std::nan(""))) &&
                std::isnan(snippet.run<jdouble>(std::nan(""), 1.0)));
  }
}

TEST_F(EmittersTest, SwitchesOnDenseAndSparseKeys) {
  using Keys = std::vector<jint>;
  for (const Keys& keys : {Keys{-2, 0, 1, 5}, Keys{INT32_MIN, -7, 0, 9, 1000, INT32_MAX},
                           Keys{INT32_MIN, INT32_MIN + 1, INT32_MIN + 2, INT32_MIN + 4}}) {
    Snippet snippet(named("number"));
    std::vector<emit::SwitchCase> cases;
    for (const jint key : keys) cases.push_back({key, snippet.as.new_label()});
    const Label otherwise = snippet.as.new_label();
    emit::switch_on(snippet.as, kRdi, kRdi, cases, otherwise);
    for (size_t i = 0; i <= cases.size(); i++) {
      snippet.as.bind(i < cases.size() ? cases[i].target : otherwise);
      snippet.as.move_immediate(kRax, i);
      snippet.give(kRax);
    }
    for (const jint near : keys) {
      for (const jint key : {java::sub(near, 1), near, java::add(near, 1)})
        EXPECT_EQ(snippet.run<jint>(key), std::ranges::find(keys, key) - keys.begin()) << key;
    }
  }
}

TEST_F(EmittersTest, UnlockingWhatIsNotHeldThrowsNothing) {
  Snippet snippet(named("number"));
  const Label not_held = snippet.as.new_label();
  emit::unlock(snippet, kRdi, not_held);
  snippet.give(kRdi);
  snippet.as.bind(not_held);
  snippet.give(kRsi);
  Object* lock = load("Emitted").mirror;
  EXPECT_EQ(snippet.run<Object*>(lock, nullptr), nullptr);
  EXPECT_EQ(take_exception(), "");
  monitor_enter(thread(), *lock);
  EXPECT_EQ(snippet.run<Object*>(lock, nullptr), lock);
  EXPECT_FALSE(holds_lock(thread(), *lock));
}

TEST_F(EmittersTest, AnOverdueArrayComesFromTheBufferOrTheRuntime) {
  for (int round = 0; round < 2; round++, options.jit.disabled.add(Optimization::InlineAllocation)) {
    Snippet snippet(named("first"));
    emit::allocate_overdue_array(snippet, kRsi, primitive_array_class(Type::Long), 3);
    snippet.give(kRsi);
    const Array& array = *snippet.run<Array*>();
    EXPECT_EQ(&array.type(), &primitive_array_class(Type::Long));
    EXPECT_EQ(array.length, 3);
  }
}

// --- Exits ---

TEST_F(EmittersTest, AnExitRebuildsACycleAndItsLocks) {
  const Class& node = load("Emitted$Node");
  const uint32_t next = offset_of(node, "next");
  const auto describe = [&](ExitBuilder& exit) {
    const ExitBuilder::Rebuilt first = exit.new_object(node);
    const ExitBuilder::Rebuilt second = exit.new_object(node);
    exit.set_field(first, Type::Reference, next, second);
    exit.set_field(second, Type::Reference, next, first);
    exit.set_field(second, Type::Short, offset_of(node, "small"), Location::reg(kRdi));
    exit.set_field(second, Type::Double, offset_of(node, "real"), Location::constant(Slot::of(2.5).bits));
    exit.lock(first, 2);
    return first;
  };
  Object& first = *rebuilt(describe, Slot::of(-3));
  Object& second = *HeapRef(first, next).load();
  EXPECT_EQ(HeapRef(second, next).load(), &first);
  EXPECT_EQ(second.at<jshort>(offset_of(node, "small")), -3);
  EXPECT_EQ(second.at<jdouble>(offset_of(node, "real")), 2.5);
  EXPECT_TRUE(monitor_exit(thread(), first).ok() && monitor_exit(thread(), first).ok());
  EXPECT_FALSE(holds_lock(thread(), first));
}

TEST_F(EmittersTest, AnExitRebuildsAnArray) {
  const auto describe = [](ExitBuilder& exit) {
    const ExitBuilder::Rebuilt array = exit.new_array(primitive_array_class(Type::Int), 3);
    exit.set_field(array, Type::Int, layout::kArrayElements + sizeof(jint), Location::reg(kRdi));
    return array;
  };
  Array& array = rebuilt(describe, Slot::of(7))->as_array();
  EXPECT_THAT(std::vector(array.data<jint>(), array.data<jint>() + array.length),
              testing::ElementsAre(0, 7, 0));
}

TEST_F(EmittersTest, AnExitTakesABoxFromItsCacheIfThatHasIt) {
  Array& cache = *run<Array*>(named("boxes"));
  const Class& integer = *cache.type().component;
  const BoxRecipe recipe{&integer, &cache, -1, offset_of(integer, "value"), Type::Int};
  const auto box = [&](jint value) {
    return rebuilt([&](ExitBuilder& exit) { return exit.box(recipe, Location::reg(kRdi)); }, Slot::of(value));
  };
  EXPECT_EQ(box(-1), element(cache, 0).load());
  EXPECT_EQ(box(1), element(cache, 2).load());
  for (const jint value : {-2, 2}) {
    EXPECT_NE(box(value), box(value));
    EXPECT_EQ(box(value)->at<jint>(recipe.value_offset), value);
  }
}

TEST_F(EmittersTest, AnExitThrowsThroughItsInlinedFrames) {
  Method& outer = named("quotientOr");
  Method& inner = named("quotient");
  constexpr int kCall = 1, kDivision = 3;
  Object* lock = inner.holder->mirror;
  Snippet snippet(outer);
  snippet.as.mov(MEMBER(kThread, Thread, pending_exception), x86::rdi);
  ExitBuilder exit(snippet.tables, outer.max_locals + inner.max_locals + 1);
  exit.set_slot(1, Location::reg(kRsi));
  exit.set_slot(outer.max_locals + inner.max_locals, Location::constant(Slot::of(lock).bits));
  exit.leave(Snippet::at(inner, kDivision, Snippet::at(outer, kCall), outer.max_locals),
             ExitReason::Exception);

  monitor_enter(thread(), *lock);
  EXPECT_EQ(snippet.run<jint>(run<Object*>(named("failure")), 42), 42);
  EXPECT_FALSE(holds_lock(thread(), *lock));
  EXPECT_TRUE(snippet.code.is_discarded);
  EXPECT_TRUE(MethodProfile::of(outer).has(kCall, Note::Threw) &&
              MethodProfile::of(inner).has(kDivision, Note::Threw));

  monitor_enter(thread(), *lock);
  EXPECT_FALSE(snippet.try_run(Slot::of(lock)).ok()) << "no handler takes a Class";
  EXPECT_EQ(thread().take_exception(), lock);
}

TEST_F(EmittersTest, AHoistedGuardBlamesWhereItCameFrom) {
  Method& outer = named("first");
  const CodePosition blamed{&named("quotient"), 3};
  Snippet snippet(outer);
  ExitBuilder(snippet.tables, 1).leave(snippet.start, ExitReason::HoistedGuard, &blamed);
  EXPECT_FALSE(JitRecord::of(outer).has_failed(*blamed.method, 3));
  snippet.run<Object*>();
  EXPECT_TRUE(snippet.code.is_discarded && JitRecord::of(outer).has_failed(*blamed.method, 3));
  EXPECT_FALSE(JitRecord::of(outer).has_failed(*blamed.method, 0));
}

}  // namespace
}  // namespace tamp::jit
