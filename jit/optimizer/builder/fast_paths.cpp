#include "jit/optimizer/builder/fast_paths.h"

#include "jit/optimizer/builder/accesses.h"
#include "jit/optimizer/builder/checks.h"
#include "jit/optimizer/optimizer_tuning.h"
#include "jit/optimizer/vector/instruction_set.h"

namespace tamp::jit::optimizer {
namespace {

// The length is not negative. The interpreter does the throwing.
Node* check_range(Parser& p, Node* array, Node* start, Node* length) {
  array =
      p.refine(array, p.guard({kNotEqual, array, p.graph.null()}, ExitReason::NullCheck), {.non_null = true});
  p.guard({kNotLess, start, p.integer(0)}, ExitReason::OutOfBounds);
  p.guard({kNotLess, p.add(Opcode::Subtract, Kind::Int, {length_of(p, array), length}), start},
          ExitReason::OutOfBounds);
  return array;
}

// Strings are mostly built from copies of a few elements.
void try_short_copy(Parser& p, std::span<Node* const> arguments, Join& after) {
  Node* const source_start = arguments[1];
  Node* const target_start = arguments[3];
  Node* const length = arguments[4];
  const Class* type = arguments[0]->facts.exact_type();
  if (type == nullptr || type->shape != Shape::PrimitiveArray || type != arguments[2]->facts.exact_type())
    return;
  if (vector_bytes() != kAvx512Bytes || !may_guess(p)) return;

  Node* too_long = p.integer((kAvx512Bytes >> type->element_shift) + 1);
  const auto [is_short, is_long] = p.fork({kBelow, length, too_long}, tuning::kFastPathChance);
  p.resume(is_short);
  Node* source = check_range(p, arguments[0], source_start, length);
  Node* target = check_range(p, arguments[2], target_start, length);
  p.add({.op = Opcode::CopyShort, .type = type->element_type},
        {source, source_start, target, target_start, length});
  p.jump(after);
  p.resume(is_long);
}

void answer_yes_if_same(Parser& p, Node* first, Node* second, Join& after) {
  const auto [same, different] = p.fork({kEqual, first, second}, tuning::kFastPathChance);
  p.resume(same);
  p.push(p.integer(1));
  p.jump(after);
  p.resume(different);
}

}  // namespace

void try_fast_path(Parser& p, const Method& callee, std::span<Node* const> arguments, Join& after) {
  if (!p.allows(Optimization::Intrinsics)) return;
  if (callee.intrinsic == Intrinsic::ArrayCopy) try_short_copy(p, arguments, after);
  if (callee.intrinsic == Intrinsic::IsAssignableFrom)
    answer_yes_if_same(p, arguments[0], arguments[1], after);
  if (callee.intrinsic == Intrinsic::IsInstance && arguments[1]->facts.non_null)
    answer_yes_if_same(p, arguments[0], p.add(Opcode::GetClass, Kind::Reference, {arguments[1]}), after);
}

}  // namespace tamp::jit::optimizer
