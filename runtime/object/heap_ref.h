// The one door to a reference in an object: it decodes narrow references, and runs the write barrier.
// jit/x64/reference_access.h does the same in machine code.
#pragma once

#include <atomic>
#include <cstddef>

#include "runtime/object/object.h"
#include "runtime/object/write_barrier.h"

namespace tamp {

// Names one field or element. Like a C++ reference, it stays on that place: assigning to it stores.
template <typename T = Object>
class HeapRef {
 public:
  HeapRef(Object& holder, size_t offset) : holder_(holder), offset_(offset) {}
  HeapRef(const HeapRef&) = default;

  // On x86 every load is also a volatile one.
  T* load() const {
    return layout::has_narrow_references ? decode(bits<uint32_t>().load(std::memory_order_acquire))
                                         : decode(bits<uint64_t>().load(std::memory_order_acquire));
  }
  operator T*() const { return load(); }
  T* operator->() const { return load(); }
  T& operator*() const { return *load(); }

  void store(T* object, std::memory_order order = std::memory_order_release) const {
    run_barrier();
    store_without_barrier(object, order);
  }
  const HeapRef& operator=(T* object) const {
    store(object);
    return *this;
  }
  const HeapRef& operator=(const HeapRef& other) const { return *this = other.load(); }

  // Gives what was there.
  T* compare_and_exchange(T* expected, T* object) const {
    run_barrier();
    return layout::has_narrow_references ? exchange_if<uint32_t>(expected, object)
                                         : exchange_if<uint64_t>(expected, object);
  }

  // For the collector, and for a caller that has seen to the barrier.
  void store_without_barrier(T* object, std::memory_order order = std::memory_order_release) const {
    if (layout::has_narrow_references)
      bits<uint32_t>().store(encode<uint32_t>(object), order);
    else
      bits<uint64_t>().store(encode<uint64_t>(object), order);
  }

  size_t offset() const { return offset_; }

 private:
  template <typename Bits>
  static constexpr int kShift = sizeof(Bits) == sizeof(uint32_t) ? layout::kGranuleShift : 0;
  template <typename Bits>
  static Bits encode(const T* object) {
    return static_cast<Bits>(reinterpret_cast<uintptr_t>(object) >> kShift<Bits>);
  }
  template <typename Bits>
  static T* decode(Bits encoded) {
    return reinterpret_cast<T*>(uintptr_t{encoded} << kShift<Bits>);
  }

  template <typename Bits>
  std::atomic<Bits>& bits() const {
    return holder_.at<std::atomic<Bits>>(offset_);
  }

  template <typename Bits>
  T* exchange_if(T* expected, T* object) const {
    Bits seen = encode<Bits>(expected);
    bits<Bits>().compare_exchange_strong(seen, encode<Bits>(object));
    return decode(seen);
  }

  void run_barrier() const {
    write_barrier(holder_, &holder_.at<char>(offset_), &holder_.at<char>(offset_ + 1));
  }

  Object& holder_;
  const size_t offset_;
};

inline size_t reference_element_offset(size_t index) {
  return layout::kArrayElements + (index << size_shift(Type::Reference));
}

// Of an array of references. The index is in bounds.
template <typename T = Object>
HeapRef<T> element(Array& array, size_t index) {
  return {array, reference_element_offset(index)};
}

// From one offset up to another.
inline void fill_references(Array& array, size_t first, size_t end, Object* value) {
  if (value != nullptr) write_barrier(array, &array.at<char>(first), &array.at<char>(end));
  const auto address = reinterpret_cast<uintptr_t>(value);
  // Two narrow ones make a word, and a word is stored whole wherever it lies.
  const uint64_t word =
      layout::has_narrow_references ? (address >> layout::kGranuleShift) * 0x1'0000'0001 : address;
  for (; first + sizeof word <= end; first += sizeof word) array.at<volatile uint64_t>(first) = word;
  if (first != end) HeapRef(array, first).store_without_barrier(value);
}

// for (Object* each : references_in(array)) ...
class ReferenceElements {
 public:
  struct Iterator {
    Array& array;
    jint index;

    HeapRef<> operator*() const { return element(array, index); }
    void operator++() { index++; }
    bool operator==(jint end) const { return index == end; }
  };

  explicit ReferenceElements(Array& array) : array_(array) {}
  Iterator begin() const { return {array_, 0}; }
  jint end() const { return array_.length; }

 private:
  Array& array_;
};
inline ReferenceElements references_in(Array& array) { return ReferenceElements(array); }

}  // namespace tamp
