#include "jit/x64/value.h"

#include <algorithm>

#include "runtime/object/class.h"

namespace tamp::jit {

Facts common_facts(const Facts& first, const Facts& second) {
  Facts common{.non_null = first.non_null && second.non_null, .max = std::max(first.max, second.max)};
  if (first.type == second.type) {
    common.type = first.type;
    common.is_exact = first.is_exact && second.is_exact;
  } else if (first.type != nullptr && second.type != nullptr) {
    if (first.type->is_subtype_of(*second.type)) common.type = second.type;
    if (second.type->is_subtype_of(*first.type)) common.type = first.type;
  }
  if (same_limit(first.covers, second.covers)) common.covers = first.covers;
  if (same_limit(first.below, second.below)) common.below = first.below;
  if (same_value(first.index_of, second.index_of)) common.index_of = first.index_of;
  return common;
}

const Facts* facts_of(Type type) {
  static constexpr Facts kBoolean{.max = 1};
  static constexpr Facts kChar{.max = UINT16_MAX};
  if (type == Type::Boolean) return &kBoolean;
  return type == Type::Char ? &kChar : &kNoFacts;
}

}  // namespace tamp::jit
