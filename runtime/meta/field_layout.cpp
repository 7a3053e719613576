#include "runtime/meta/field_layout.h"

#include <algorithm>
#include <utility>

#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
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

std::span<const uint32_t> reference_offsets(const Class& type, bool statics,
                                            std::span<const uint32_t> inherited) {
  const auto is_wanted = [&](const Field& field) {
    return field.flags.is_static() == statics && field.type == Type::Reference;
  };
  const size_t own = std::ranges::count_if(type.fields, is_wanted);
  if (own == 0) return inherited;
  const std::span<uint32_t> offsets = type.owner->metadata.create_array<uint32_t>(inherited.size() + own);
  auto next = std::ranges::copy(inherited, offsets.begin()).out;
  for (const Field& field : type.fields)
    if (is_wanted(field)) *next++ = field.offset;
  return offsets;
}

}  // namespace

void lay_out_instance_fields(Class& type) {
  const Class* super = type.super;
  const Space inherited = super ? Space{super->end_of_fields, super->gap} : Space{layout::kFirstField, {}};
  const Space space = place_fields(type.fields, /*statics=*/false, inherited);
  type.end_of_fields = space.size;
  type.instance_size = align_up(space.size, layout::kGranule);
  type.gap = space.gap;
  type.reference_offsets = reference_offsets(type, /*statics=*/false,
                                             super ? super->reference_offsets : std::span<const uint32_t>());
}

void lay_out_static_fields(Class& type, const Class& class_class) {
  const Space space = place_fields(type.fields, /*statics=*/true, {class_class.end_of_fields, {}});
  type.mirror_size = align_up(space.size, layout::kGranule);
  type.static_reference_offsets = reference_offsets(type, /*statics=*/true, {});
}

}  // namespace tamp
