// A class's run-time constant pool (JVMS 5.1). runtime/vm/linking/resolution/resolution.h resolves its
// symbolic references. Invariant: an entry's resolved word changes once, from null, so a reader needs no
// lock.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/classfile/constant_table.h"
#include "runtime/classfile/symbol.h"
#include "runtime/object/slot.h"

namespace tamp {

class ConstantPool : public ConstantTable {
 public:
  // `resolved` has a zeroed word for each entry.
  ConstantPool(const ConstantTable& table, std::atomic<uint32_t>* resolved)
      : ConstantTable(table), resolved_(resolved) {}

  Symbol utf8(int index) const;  // interned on first use
  Slot number(int index) const;
  Symbol class_name(int index) const { return utf8(text_index(index)); }
  // For FieldRef, MethodRef and InterfaceMethodRef, and for Dynamic and InvokeDynamic.
  Symbol member_name(int index) const { return utf8(member_name_index(index)); }
  Symbol member_descriptor(int index) const { return utf8(member_descriptor_index(index)); }

  // What resolution has left at an entry: a pointer to metadata, or null.
  template <typename T>
  T* resolved(int index) const {
    return reinterpret_cast<T*>(uintptr_t{resolved_[index].load(std::memory_order_acquire)});
  }
  // Stores `metadata` unless another thread came first, and returns what the entry now holds.
  template <typename T>
  T* publish(int index, T* metadata) const {
    uint32_t earlier = 0;
    const auto address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(metadata));
    return resolved_[index].compare_exchange_strong(earlier, address) ? metadata : resolved<T>(index);
  }

 private:
  std::atomic<uint32_t>* resolved_;
};

}  // namespace tamp
