// Gives fields their offsets: the largest first, so that none needs padding, and the small ones into the gap
// that aligning the first of them leaves behind the superclass's fields. What the class library marks as
// @Contended gets cache lines of its own.
#pragma once

#include <cstdint>

namespace tamp {

struct Class;

// Sets `instance_size`, `gap` and `contents` too.
void lay_out_instance_fields(Class& type);
// In the mirror, behind the fields of java.lang.Class itself. Sets `mirror_size` too.
void lay_out_static_fields(Class& type, const Class& class_class);

}  // namespace tamp
