#include "jit/optimizer/graph/facts.h"

#include <algorithm>

#include "runtime/meta/class.h"

namespace tamp::jit::optimizer {
namespace {

// A class says more than an interface, since only it can tell which method a call selects.
bool says_more(const Facts& first, const Facts& second) {
  if (first.type == nullptr || second.is_exact) return false;
  if (first.has_type_of(second)) return true;
  return second.type->is_interface() && !first.type->is_interface() && first.type->display_depth != 0;
}

Class* common_supertype(Class* first, const Class* second) {
  if (second == nullptr) return nullptr;
  while (first != nullptr && !second->is_subtype_of(*first)) first = first->super;
  return first;
}

}  // namespace

Facts Facts::of(Type type) {
  switch (type) {
    case Type::Boolean: return between(0, 1);
    case Type::Byte: return between(INT8_MIN, INT8_MAX);
    case Type::Char: return between(0, UINT16_MAX);
    case Type::Short: return between(INT16_MIN, INT16_MAX);
    default: return of(kind_of(type));
  }
}

Facts Facts::instance_of(Class& type) { return {.type = &type, .is_exact = has_no_subtypes(type)}; }

bool Facts::has_type_of(const Facts& other) const {
  if (other.type == nullptr) return true;
  return other.is_exact ? exact_type() == other.type : known_type().is_instance_of(*other.type) == true;
}

Facts both(const Facts& first, const Facts& second) {
  Facts facts = says_more(second, first) ? second : first;
  facts.non_null = first.non_null || second.non_null;
  facts.low = std::max(first.low, second.low);
  facts.high = std::min(first.high, second.high);
  return facts.low <= facts.high ? facts : first;
}

Facts either(const Facts& first, const Facts& second) {
  return {.type = common_supertype(first.type, second.type),
          .is_exact = first.is_exact && second.is_exact && first.type == second.type,
          .non_null = first.non_null && second.non_null,
          .low = std::min(first.low, second.low),
          .high = std::max(first.high, second.high)};
}

}  // namespace tamp::jit::optimizer
