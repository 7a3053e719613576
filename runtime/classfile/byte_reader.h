// Reads big-endian numbers from bytes that nobody has checked.
// Invariant: it never reads past the end. From then on it yields zeros, and says that it `ran_out`.
#pragma once

#include <cstdint>

#include "runtime/classfile/bytecode.h"

namespace tamp {

class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : rest_(bytes) {}

  Bytes take(size_t count) {
    if (count > rest_.size()) [[unlikely]] {
      ran_out_ = true;
      rest_ = rest_.last(0);
      return {};
    }
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  uint8_t u1() { return number(1); }
  uint16_t u2() { return number(2); }
  uint32_t u4() { return number(4); }

  size_t remaining() const { return rest_.size(); }
  bool ran_out() const { return ran_out_; }
  bool is_exactly_at_end() const { return rest_.empty() && !ran_out_; }

 private:
  uint32_t number(size_t size) {
    uint32_t value = 0;
    for (const uint8_t byte : take(size)) value = value << 8 | byte;
    return value;
  }

  Bytes rest_;
  bool ran_out_ = false;
};

}  // namespace tamp
