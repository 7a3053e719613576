#include "jit/templates/value.h"

#include <algorithm>

#include "jit/plan/arena.h"
#include "runtime/meta/class.h"

namespace tamp::jit::templates {

bool Facts::is_index_of(const Value* array) const {
  return same_value(index_of[0], array) || same_value(index_of[1], array);
}

const Facts* facts_of_instance(Class& type) {
  return arena().create(Facts{.type = &type, .is_exact = true, .non_null = true});
}

Facts common_facts(const Facts& first, const Facts& second) {
  Facts common{.non_null = first.non_null && second.non_null, .max = std::max(first.max, second.max)};
  if (first.type == second.type) {
    common.type = first.type;
    common.is_exact = first.is_exact && second.is_exact;
  } else if (first.type != nullptr && second.type != nullptr) {
    if (first.type->is_subtype_of(*second.type)) common.type = second.type;
    if (second.type->is_subtype_of(*first.type)) common.type = first.type;
  }
  if (same_limit(first.below, second.below)) common.below = first.below;
  if (first.fits == second.fits) common.fits = first.fits;
  for (const Value* array : {first.index_of[1], first.index_of[0]}) {
    if (array != nullptr && second.is_index_of(array)) common.add_index_of(array);
  }
  return common;
}

const Facts* facts_of(Type type) {
  static constexpr Facts kBoolean{.max = 1};
  static constexpr Facts kChar{.max = UINT16_MAX};
  static constexpr Facts kByte{.fits = Type::Byte}, kShort{.fits = Type::Short};
  switch (type) {
    case Type::Boolean: return &kBoolean;
    case Type::Char: return &kChar;
    case Type::Byte: return &kByte;
    case Type::Short: return &kShort;
    default: return &kNoFacts;
  }
}

const Facts* facts_of(std::string_view descriptor) {
  Class* type = exact_class_named_by(descriptor);
  if (type == nullptr) return facts_of(type_of(descriptor.front()));
  return arena().create(Facts{.type = type, .is_exact = true});
}

}  // namespace tamp::jit::templates
