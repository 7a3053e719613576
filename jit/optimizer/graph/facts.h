// What is known about a value: the class of a reference, or the range of an int or a long.
#pragma once

#include <cstdint>

#include "jit/plan/known_types.h"
#include "runtime/base/java_types.h"

namespace tamp::jit::optimizer {

struct Facts {
  Class* type = nullptr;  // unless it is null, it is an instance of this
  bool is_exact = false;  // and of no subtype
  bool non_null = false;
  int64_t low = INT64_MIN, high = INT64_MAX;

  static Facts of(Kind kind) { return kind == Kind::Int ? between(INT32_MIN, INT32_MAX) : Facts{}; }
  static Facts of(Type type);  // of a value that was stored as `type`
  static Facts between(int64_t low, int64_t high) { return {.low = low, .high = high}; }
  static Facts instance_of(Class& type);  // or null
  static Facts exactly(Class& type) { return {.type = &type, .is_exact = true, .non_null = true}; }

  KnownType known_type() const { return {type, is_exact}; }
  Class* exact_type() const { return known_type().exact(); }
  bool has_type_of(const Facts& other) const;  // it says at least as much about the class
  bool is_non_negative() const { return low >= 0; }
  bool lies_within(const Facts& other) const { return low >= other.low && high <= other.high; }
  bool operator==(const Facts&) const = default;
};

// Of a value for which both hold. Where they contradict each other, the code never runs.
Facts both(const Facts& first, const Facts& second);
// Of a value for which one of them holds.
Facts either(const Facts& first, const Facts& second);

}  // namespace tamp::jit::optimizer
