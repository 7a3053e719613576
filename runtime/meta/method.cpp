#include "runtime/meta/method.h"

#include <fmt/core.h>

#include "runtime/classfile/names.h"
#include "runtime/meta/attributes.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"

namespace tamp {

// The rows may come in any order, and in several attributes (JVMS 4.7.12).
int Method::line_at(int bci) const {
  int best_start = -1;
  int line = -1;
  for (const Attribute attribute : code_attributes(*this)) {
    if (holder->constants->text(attribute.name_index) != "LineNumberTable") continue;
    for (size_t row = 2; row < attribute.body.size(); row += 4) {
      const int start = read_u2(&attribute.body[row]);
      if (start == bci) return read_u2(&attribute.body[row + 2]);
      if (start > bci || start < best_start) continue;
      best_start = start;
      line = read_u2(&attribute.body[row + 2]);
    }
  }
  return line;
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
