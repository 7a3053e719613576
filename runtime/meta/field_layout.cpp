#include "runtime/meta/field_layout.h"

#include <algorithm>
#include <utility>

#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_loader.h"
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

  // What follows shares no cache line with what came before, nor the pair of lines that a processor fetches.
  void pad() {
    constexpr uint32_t kPaddingBytes = 128;
    *this = {size + kPaddingBytes, {}};
  }
};

template <typename Predicate>
void place_fields(std::span<Field> fields, Space& space, Predicate is_wanted) {
  for (int bytes = 8; bytes > 0; bytes /= 2) {
    for (Field& field : fields)
      if (size_of(field.type) == bytes && is_wanted(field)) field.offset = space.take(bytes);
  }
}

// Only the class library may ask for it, as on HotSpot.
template <typename Annotated>
bool is_contended(const Class& type, const Annotated& annotated) {
  return type.loader->is_privileged && has_annotation(annotated, "Ljdk/internal/vm/annotation/Contended;");
}

// No class of the library has more than one group of contended fields, so the groups' names are not read.
Space place_instance_fields(Class& type, Space space) {
  const auto is_apart = [&](const Field& field) {
    return !field.flags.is_static() && is_contended(type, field);
  };
  const bool is_class_apart = is_contended(type, type),
             has_group = std::ranges::any_of(type.fields, is_apart);
  if (is_class_apart) space.pad();
  place_fields(type.fields, space, [&](const Field& field) {
    return !field.flags.is_static() && !(has_group && is_apart(field));
  });
  if (has_group) {
    space.pad();
    place_fields(type.fields, space, is_apart);
  }
  if (is_class_apart || has_group) space.pad();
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
  const Space space = place_instance_fields(type, inherited);
  type.end_of_fields = space.size;
  type.instance_size = align_up(space.size, layout::kGranule);
  type.gap = space.gap;
  type.reference_offsets = reference_offsets(type, /*statics=*/false,
                                             super ? super->reference_offsets : std::span<const uint32_t>());
}

void lay_out_static_fields(Class& type, const Class& class_class) {
  Space space = {class_class.end_of_fields, {}};
  place_fields(type.fields, space, [](const Field& field) { return field.flags.is_static(); });
  type.mirror_size = align_up(space.size, layout::kGranule);
  type.static_reference_offsets = reference_offsets(type, /*statics=*/true, {});
}

}  // namespace tamp
