#include "runtime/meta/constant_pool.h"

#include "runtime/meta/class_owner.h"

namespace tamp {

Symbol ConstantPool::utf8(int index) const {
  if (const auto* entry = resolved<const Symbol::Entry>(index)) return Symbol(entry);
  ClassOwner* owner = ClassOwner::of(this);
  const Symbol symbol = owner ? owner->intern(text(index)) : Symbol::intern(text(index));
  // Whoever else gets here stores the same.
  resolved_[index].store(reinterpret_cast<uintptr_t>(symbol.entry()), std::memory_order_release);
  return symbol;
}

Slot ConstantPool::number(int index) const {
  const uint64_t first_word = read_u4(body(index));
  if (tag(index) == Tag::Integer || tag(index) == Tag::Float) return {first_word};
  return {first_word << 32 | read_u4(body(index) + 4)};
}

}  // namespace tamp
