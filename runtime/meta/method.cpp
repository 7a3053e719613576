#include "runtime/meta/method.h"

#include <fmt/core.h>

#include "runtime/classfile/names.h"
#include "runtime/classfile/slot_kinds.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/constant_pool.h"

namespace tamp {

const ConstantPool& Method::constants() const { return *version().constants; }
MetadataArena& Method::metadata() const { return version().owner->metadata; }

MethodCode Method::code_and_context() const {
  return {code, handlers, constants(), descriptor.text(), flags.is_static(), max_locals};
}

void Method::give_up_bytecode() {
  has_body_of_vm = true;
  flags.bits |= AccessFlags::kNative;
  code = {};
  handlers = {};
  max_stack = 0;
  max_locals = argument_slots;
}

int Method::line_at(int bci) const {
  LineStart best = {-1, -1};
  for_each_line_start(*this, constants(), [&](LineStart start) {
    if (start.bci <= bci && start.bci >= best.bci && best.bci != bci) best = start;
  });
  return best.line;
}

bool Method::is_overridable_from(const Class& subclass) const {
  return is_virtual() && (flags.is_public() || flags.is_protected() || holder->package == subclass.package);
}

std::string Method::qualified_name() const {
  return fmt::format("{}.{}{}", holder->java_name(), name.text(), descriptor.text());
}

std::string Method::java_signature() const {
  return java_method_signature(fmt::format("{}.{}", holder->java_name(), name.text()), descriptor.text());
}

}  // namespace tamp
