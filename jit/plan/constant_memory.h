// Which fields and elements a compiler may read once and for all. The caller is inside Java, and adds a
// reference that it is given to its Dependencies.
#pragma once

#include <optional>

#include "runtime/meta/field.h"
#include "runtime/object/object.h"
#include "runtime/object/slot.h"

namespace tamp::jit {

// What a trusted final or stable field will always hold, if that is settled. `object` is null for a static
// field.
std::optional<Slot> constant_field(const Field& field, Object* object);

// Whether the elements of the array that `constant_field` has given are constant too, once they are set.
bool holds_stable_array(const Field& field);
// Of such an array, at any index.
std::optional<Slot> constant_element(Array& stable_array, jint index);

// Whether its content changes only by stores that a compiler can see, or else may be overlooked until the
// next call or synchronising action.
bool is_plain_field(const Field& field);

}  // namespace tamp::jit
