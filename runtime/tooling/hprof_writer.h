// Writes the records of an HPROF file, with identifiers of 8 bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tamp {

class HprofWriter {
 public:
  enum class Record : uint8_t {
    Text = 0x01,
    LoadClass,
    Frame = 0x04,
    Trace,
    HeapSegment = 0x1c,
    HeapEnd = 0x2c
  };

  // `compression` is gzip's level, or 0.
  HprofWriter(int file, int compression);

  // What follows takes exactly these bytes.
  void begin(Record record, size_t bytes);
  // The same for one of the many parts of the heap, which share segments. `bytes` leaves the tag out.
  void begin_in_heap(uint8_t tag, size_t bytes);

  void number(uint64_t value, size_t bytes) {
    const uint64_t big_endian = __builtin_bswap64(value);
    raw({reinterpret_cast<const char*>(&big_endian + 1) - bytes, bytes});
  }
  void u1(uint8_t value) { number(value, 1); }
  void u2(uint16_t value) { number(value, 2); }
  void u4(uint32_t value) { number(value, 4); }
  void id(const void* address) { number(reinterpret_cast<uintptr_t>(address), kIdBytes); }
  void raw(std::string_view bytes);

  // Gives the first `errno` that writing has met, or 0.
  int finish();
  size_t bytes_written() const { return bytes_written_; }

  static constexpr size_t kIdBytes = 8;

 private:
  void end_segment();
  void flush();

  const int file_;
  const int compression_;
  std::string buffer_;
  size_t segment_start_ = 0;  // of the content of the open segment in `buffer_`; 0 if there is none
  size_t bytes_written_ = 0;
  int error_ = 0;
};

}  // namespace tamp
