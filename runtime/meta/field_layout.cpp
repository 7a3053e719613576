#include "runtime/meta/field_layout.h"

#include <utility>

#include "runtime/meta/class.h"
#include "runtime/meta/field.h"
#include "runtime/object/layout.h"

namespace tamp {
namespace {

struct Space {
  uint32_t size;
  Class::Gap gap;

  uint32_t take(uint32_t bytes) {
    // The gap fills from its end, which is the better aligned.
    if (gap.end >= gap.start + bytes) {
      const uint32_t offset = (gap.end - bytes) & ~(bytes - 1);
      if (offset >= gap.start) return gap.end = offset;
    }
    const auto offset = static_cast<uint32_t>(align_up(size, bytes));
    if (offset - size > gap.end - gap.start) gap = {size, offset};
    size = offset + bytes;
    return offset;
  }
};

Space place_fields(std::span<Field> fields, bool statics, Space space) {
  for (int bytes = 8; bytes > 0; bytes /= 2) {
    for (Field& field : fields)
      if (field.flags.is_static() == statics && size_of(field.type) == bytes)
        field.offset = space.take(bytes);
  }
  return space;
}

}  // namespace

void lay_out_instance_fields(Class& type) {
  const Class* super = type.super;
  const Space inherited = super ? Space{super->instance_size, super->gap} : Space{layout::kFirstField, {}};
  const Space space = place_fields(type.fields, false, inherited);
  type.instance_size = space.size;
  type.gap = space.gap;

  if (super && super->contents != Contents::Plain) type.contents = Contents::References;
  for (const Field& field : type.fields)
    if (!field.flags.is_static() && field.type == Type::Reference) type.contents = Contents::References;
}

void lay_out_static_fields(Class& type, const Class& class_class) {
  type.mirror_size = place_fields(type.fields, true, {class_class.instance_size, {}}).size;
}

}  // namespace tamp
