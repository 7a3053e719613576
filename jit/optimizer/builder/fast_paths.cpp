#include "jit/optimizer/builder/fast_paths.h"

#include "jit/optimizer/builder/accesses.h"
#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/builder/exceptions.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/vector/instruction_set.h"
#include "jit/x64/emit/short_arrays.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/meta/class_loader.h"
#include "runtime/meta/field.h"
#include "runtime/vm/linking/loading.h"

namespace tamp::jit::optimizer {
namespace {

using Arguments = std::span<Node* const>;

constexpr float kEvenChance = 0.5F;
// Fewer bytes are compared sooner one by one.
constexpr int kLeastBytesForVectors = 4;

// Void unless it is known to be an array.
Type element_type_of(const Node* array) {
  return array->facts.type != nullptr ? array->facts.type->element_type : Type::Void;
}

bool has_short_arrays() { return vector_bytes() != 0 && emit::ShortArrays::are_available(); }

bool has_fast_path(Intrinsic which, Arguments arguments) {
  if (which == Intrinsic::GetSuperclass || which == Intrinsic::IsInstance ||
      which == Intrinsic::IsAssignableFrom)
    return true;
  if (which == Intrinsic::NewArray) return Builder::allows(Optimization::InlineAllocation);
  if (!has_short_arrays()) return false;
  if (which == Intrinsic::ArrayCopy)
    return element_type_of(arguments[0]) != Type::Void &&
           element_type_of(arguments[0]) == element_type_of(arguments[2]);
  if (which != Intrinsic::Mismatch) return true;
  const Node* shift = arguments[5];
  return element_type_of(arguments[0]) != Type::Void && element_type_of(arguments[2]) != Type::Void &&
         shift->is_constant() && shift->bits <= layout::kGranuleShift;
}

// Of the elements that it writes.
Type written_type(Intrinsic which, Arguments arguments) {
  if (which == Intrinsic::ArrayCopy) return element_type_of(arguments[2]);
  if (which == Intrinsic::Widen) return Type::Char;  // which stands for any elements, so for bytes too
  return which == Intrinsic::NarrowToLatin1 || which == Intrinsic::NarrowToAscii ? Type::Byte : Type::Void;
}

Facts result_facts(const Method& callee) {
  switch (callee.intrinsic) {
    case Intrinsic::FindLatin1Char:
    case Intrinsic::FindUtf16Char:
    case Intrinsic::FindLatin1String: return Facts::between(-1, INT32_MAX - 1);
    case Intrinsic::GetSuperclass: return Facts::instance_of(*callee.holder);
    case Intrinsic::NewArray: return {.non_null = true};
    case Intrinsic::LongMagnitude:
      return declared_facts(*callee.holder, return_descriptor(callee.descriptor.text()));
    default: return Facts::of(callee.return_type);
  }
}

// The interpreter does the throwing.
Node* guard_not_null(Parser& p, Node* value) {
  if (value->kind != Kind::Reference || value->facts.non_null) return value;
  return p.refine(value, p.guard({kNotEqual, value, p.graph.null()}, ExitReason::NullCheck),
                  {.non_null = true});
}

Node* add_call_node(Parser& p, Opcode op, Method& callee, Arguments arguments) {
  const Callee target = {callee.shortcut != nullptr ? Callee::Through::Shortcut : Callee::Through::Entry,
                         {&callee}};
  const Node model{.op = op,
                   .kind = kind_of(callee.return_type),
                   .type = written_type(callee.intrinsic, arguments),
                   .bits = bits_of(arena().create(target)),
                   .facts = result_facts(callee)};
  return add_call(p, model, arguments);
}

void answer(Parser& p, Node* result, Join& after) {
  p.push(result);
  p.jump(after);
}

// Where the condition fails, the path joins the others that go on to the call.
void require(Parser& p, const Condition& condition, float chance, Join& others) {
  const auto [holds, fails] = p.fork(condition, chance);
  p.resume(fails);
  p.jump(others);
  p.resume(holds);
}

// --- Parts of two strings ---

// ArraysSupport.vectorizedMismatch, if it can stand for a loop here. Its slow path cannot throw.
Method* mismatch_method(const Parser& p) {
  const Class* holder = boot_loader().classes.find(Symbol::intern("jdk/internal/util/ArraysSupport"));
  if (holder == nullptr || !has_short_arrays() || !may_guess(p)) return nullptr;
  const auto found = std::ranges::find(holder->methods, Intrinsic::Mismatch, &Method::intrinsic);
  return found != holder->methods.end() && found->shortcut != nullptr ? &*found : nullptr;
}

struct Bytes {
  Node* array;
  Node* start;
};

// The count is not negative.
void require_range(Parser& p, Bytes bytes, Node* count, Join& outside) {
  constexpr float kChance = 1 - tuning::kExceptionChance;
  require(p, {kNotLess, bytes.start, p.integer(0)}, kChance, outside);
  require(p, {kNotLess, p.add(Opcode::Subtract, Kind::Int, {length_of(p, bytes.array), count}), bytes.start},
          kChance, outside);
}

Condition are_same(Parser& p, Method& mismatch, Bytes first, Bytes second, Node* count) {
  const auto offset = [&](Bytes bytes) {
    return p.add(Opcode::Add, Kind::Long,
                 {p.add(Opcode::Convert, Kind::Long, {bytes.start}),
                  p.graph.integer(Kind::Long, layout::kArrayElements)});
  };
  Node* const inputs[] = {first.array, offset(first), second.array, offset(second), count, p.integer(0)};
  return {kLess, add_call_node(p, Opcode::FastPath, mismatch, inputs), p.integer(0)};
}

// For two Latin-1 strings.
void try_starts_with(Parser& p, const Method& callee, Arguments arguments, Join& after) {
  Method* mismatch = mismatch_method(p);
  if (mismatch == nullptr) return;
  const auto member = [&](Node* string, std::string_view name) {
    return load_field(p, string, *callee.holder->find_field(Symbol::intern(name)));
  };
  Node *const text = arguments[0], *const prefix = guard_not_null(p, arguments[1]);
  const Bytes whole = {guard_not_null(p, member(text, "value")), arguments[2]};
  const Bytes wanted = {guard_not_null(p, member(prefix, "value")), p.integer(0)};
  Node* count = length_of(p, wanted.array);
  if (count->is_constant() && count->integer() < kLeastBytesForVectors) return;

  Join others, does_not_fit;
  Node* coders = p.add(Opcode::Or, Kind::Int, {member(text, "coder"), member(prefix, "coder")});
  require(p, {kEqual, coders, p.integer(0)}, 1 - tuning::kLeastChance, others);
  require_range(p, whole, count, does_not_fit);
  answer(p, p.truth_of(are_same(p, *mismatch, whole, wanted, count)), after);
  p.enter(does_not_fit);
  answer(p, p.integer(0), after);
  p.enter(others);
}

// regionMatchesCI(value, start, other, other_start, count) mostly says yes to what needs no change of case.
void answer_yes_if_same_bytes(Parser& p, Arguments arguments, Join& after) {
  Method* mismatch = mismatch_method(p);
  if (mismatch == nullptr) return;
  const Bytes first = {guard_not_null(p, arguments[0]), arguments[1]},
              second = {guard_not_null(p, arguments[2]), arguments[3]};
  Node* count = arguments[4];
  Join others;
  require(p, {kNotLess, count, p.integer(kLeastBytesForVectors)}, tuning::kFastPathChance, others);
  require_range(p, first, count, others);
  require_range(p, second, count, others);
  require(p, are_same(p, *mismatch, first, second, count), kEvenChance, others);
  answer(p, p.integer(1), after);
  p.enter(others);
}

// --- Others ---

void call_shortcut_if_long(Parser& p, Method& callee, Arguments arguments, Join& after) {
  if (callee.shortcut == nullptr) return;
  Join others;
  require(p, {kNotEqual, arguments[0], p.graph.null()}, 1 - tuning::kLeastChance, others);
  Node* length = length_of(p, p.refine(arguments[0], p.anchor(), {.non_null = true}));
  require(p, {kNotLess, length, p.integer(kLeastIntsInLongMagnitude)}, kEvenChance, others);
  answer(p, add_call_node(p, Opcode::Call, callee, arguments), after);
  p.enter(others);
}

// The shortcut works them out once, and keeps their complement in the Class.
void answer_known_modifiers(Parser& p, const Method& callee, Node* mirror, Join& after) {
  Node* inverted = load_field(p, mirror, *callee.holder->find_field(Symbol::intern("vmModifiers")));
  const auto [is_known, is_unknown] = p.fork({kNotEqual, inverted, p.integer(0)}, 1 - tuning::kLeastChance);
  p.resume(is_known);
  answer(p, p.add(Opcode::Xor, Kind::Int, {inverted, p.integer(-1)}), after);
  p.resume(is_unknown);
}

}  // namespace

Node* build_fast_path(Parser& p, Method& callee, Arguments arguments) {
  const auto may_be_null = [](const Node* value) {
    return value->kind == Kind::Reference && !value->facts.non_null;
  };
  if (!has_fast_path(callee.intrinsic, arguments) ||
      (std::ranges::any_of(arguments, may_be_null) && !may_guess(p)))
    return nullptr;
  ArenaVector<Node*> inputs(arguments.begin(), arguments.end());
  for (Node*& input : inputs) input = guard_not_null(p, input);
  return add_call_node(p, Opcode::FastPath, callee, inputs);
}

void try_fast_path(Parser& p, Method& callee, Arguments arguments, Join& after) {
  if (!p.allows(Optimization::Intrinsics)) return;
  if (callee.intrinsic == Intrinsic::StartsWith) try_starts_with(p, callee, arguments, after);
  if (callee.intrinsic == Intrinsic::MatchesIgnoringCase) answer_yes_if_same_bytes(p, arguments, after);
  if (callee.intrinsic == Intrinsic::LongMagnitude) call_shortcut_if_long(p, callee, arguments, after);
  if (callee.intrinsic == Intrinsic::GetModifiers) answer_known_modifiers(p, callee, arguments[0], after);
}

}  // namespace tamp::jit::optimizer
