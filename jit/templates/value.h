// A value that compiled code computes. Slots that hold the same value share one Value, so loading a local or
// passing an argument to an inlined method emits nothing, and what a check proves holds for all of them.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "jit/plan/known_types.h"
#include "jit/x64/emitter.h"
#include "runtime/base/java_types.h"

namespace tamp {
struct Class;
}  // namespace tamp

namespace tamp::jit::templates {

struct Value;

// What is known about a value on the current path.
struct Facts {
  // Of a reference.
  Class* type = nullptr;  // unless it is null, it is an instance of this
  bool is_exact = false;  // and of no subtype
  bool non_null = false;

  // Of an int.
  Type fits = Type::Int;          // narrowing it to this changes nothing
  uint32_t max = UINT32_MAX;      // read as unsigned, it is at most this
  const Value* below = nullptr;   // it is less than this int
  const Value* index_of[2] = {};  // it has passed the bounds checks of these arrays

  bool is_non_negative() const { return max <= INT32_MAX; }
  bool is_index_of(const Value* array) const;
  void add_index_of(const Value* array) { index_of[1] = std::exchange(index_of[0], array); }
  KnownType known_type() const { return {type, is_exact}; }
  Nullness nullness() const { return non_null ? Nullness::NotNull : Nullness::MayBeNull; }
  Class* exact_type() const { return is_exact ? type : nullptr; }
};
inline constexpr Facts kNoFacts;

inline constexpr Facts kNotNull{.non_null = true};

// Of an object that has exactly this class.
const Facts* facts_of_instance(Class& type);
// What holds on both paths.
Facts common_facts(const Facts& first, const Facts& second);
// What follows from a value being stored as `type`.
const Facts* facts_of(Type type);
// The same for a field descriptor, which may name a class that has no subtypes.
const Facts* facts_of(std::string_view descriptor);

struct Value {
  Kind kind;
  bool is_constant = false;
  bool is_stable_array = false;  // a constant array whose elements, once set, are constant too
  uint16_t holders = 0;          // slots
  Place place;
  const Facts* facts = &kNoFacts;
  uint64_t bits = 0;                 // of a constant, as in a Slot
  const Value* length_of = nullptr;  // the array whose length this is
  uint32_t visited = 0;              // lets a pass over slots see each value once

  bool is_floating() const { return kind == Kind::Float || kind == Kind::Double; }
  bool is_zero() const { return is_constant && bits == 0; }
  bool is_null() const { return is_zero() && kind == Kind::Reference; }
  int64_t integer() const {
    return kind == Kind::Int ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
  }
  bool fits_immediate() const {
    return is_constant && !is_floating() && integer() == static_cast<int32_t>(bits);
  }
  // Null unless it is a constant reference to one.
  Object* constant_object() const { return is_constant ? Slot{bits}.as<Object*>() : nullptr; }

  // The cheapest place to read it from.
  Location location() const { return location_in(place); }
  Location location_in(Place some) const {
    if (is_constant) return Location::constant(bits);
    CHECK(!some.is_nowhere());
    return some.in_register() ? Location::reg(some.reg) : Location::cell(some.cell);
  }
};

// Either may be null.
inline bool same_value(const Value* first, const Value* second) {
  if (first == second) return true;
  if (first == nullptr || second == nullptr) return false;
  return first->is_constant && second->is_constant && first->bits == second->bits &&
         first->kind == second->kind;
}

// Two reads of one array's length are different values, but the same limit.
inline bool same_limit(const Value* first, const Value* second) {
  if (same_value(first, second)) return true;
  return first != nullptr && second != nullptr && first->length_of != nullptr &&
         first->length_of == second->length_of;
}

}  // namespace tamp::jit::templates
