#include "runtime/classlib/fingerprints.h"

#include <algorithm>

#include "runtime/classlib/reviewed_bodies.h"
#include "runtime/meta/class.h"
#include "runtime/meta/constant_pool.h"

namespace tamp {
namespace {

// FNV-1a. Unlike std::hash, it is the same in every build.
class Hash {
 public:
  void add(uint32_t word) { value_ = (value_ ^ word) * 0x01000193; }
  void add(std::string_view text) {
    for (const char letter : text) add(static_cast<uint8_t>(letter));
  }
  uint32_t value() const { return value_; }

 private:
  uint32_t value_ = 0x811c9dc5;
};

void add_constant(Hash& hash, const ConstantPool& pool, int index) {
  switch (pool.tag(index)) {
    case Tag::Integer:
    case Tag::Float:
    case Tag::Long:
    case Tag::Double: hash.add(pool.number(index).bits); return hash.add(pool.number(index).bits >> 32);
    case Tag::Class:
    case Tag::String: return hash.add(pool.text(pool.text_index(index)));
    case Tag::FieldRef:
    case Tag::MethodRef:
    case Tag::InterfaceMethodRef: add_constant(hash, pool, pool.member_class_index(index)); [[fallthrough]];
    case Tag::InvokeDynamic:
      hash.add(pool.text(pool.member_name_index(index)));
      return hash.add(pool.text(pool.member_descriptor_index(index)));
    default: return;
  }
}

bool is_specified(const Method& method) {
  return !method.holder->is_transformed && method.holder->name.text().starts_with("java/") &&
         method.holder->flags.is_public() && method.flags.is_public();
}

}  // namespace

uint32_t fingerprint(const Method& method) {
  Hash hash;
  for (const Symbol name : {method.holder->name, method.name, method.descriptor}) hash.add(name.text());
  for (int bci = 0; bci < std::ssize(method.code);) {
    const Bytecode bytecode = decode(method.code, bci);
    hash.add(static_cast<uint32_t>(bytecode.op));
    if (bytecode.names_constant())
      add_constant(hash, method.constants(), bytecode.operand);
    else
      hash.add(bytecode.operand);
    hash.add(bytecode.second);
    bci = bytecode.next_bci;
  }
  return hash.value();
}

bool is_meaning_known(const Method& method) {
  return !method.has_code() || is_specified(method) ||
         std::ranges::find(kReviewedBodies, fingerprint(method)) != std::end(kReviewedBodies);
}

}  // namespace tamp
