#include "jit/plan/constant_memory.h"

#include "runtime/base/options.h"
#include "runtime/heap/weak_references.h"
#include "runtime/meta/class.h"

namespace tamp::jit {

std::optional<Slot> constant_field(const Field& field, Object* object) {
  if (!(field.is_trusted_final || field.is_stable) || !options.jit.allows(Optimization::ConstantFields))
    return std::nullopt;
  if (field.flags.is_static() ? !field.holder->is_initialized() : object == nullptr) return std::nullopt;
  // On a path that cannot run, a constant may have any class.
  if (!field.flags.is_static() && !object->type().is_subtype_of(*field.holder)) return std::nullopt;
  const Slot content =
      Slot::load(field.type, field.flags.is_static() ? *field.holder->mirror : *object, field.offset);
  if (content.bits == 0 && !field.is_trusted_final) return std::nullopt;
  return content;
}

bool holds_stable_array(const Field& field) {
  return field.is_stable && field.descriptor.text().front() == '[';
}

std::optional<Slot> constant_element(Array& stable_array, jint index) {
  if (index < 0 || index >= stable_array.length) return std::nullopt;
  const Type type = stable_array.type().element_type;
  const Slot content = Slot::load(type, stable_array,
                                  layout::kArrayElements + (static_cast<size_t>(index) << size_shift(type)));
  if (content.bits == 0) return std::nullopt;
  return content;
}

// The collector clears a referent behind the program's back.
bool is_plain_field(const Field& field) {
  return !field.flags.is_volatile() &&
         !(field.holder == reference_layout.holder && field.offset == reference_layout.referent);
}

}  // namespace tamp::jit
