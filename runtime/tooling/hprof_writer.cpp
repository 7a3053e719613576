#include "runtime/tooling/hprof_writer.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/base/system/machine.h"
#include "runtime/classlib/boot/jdk_libraries.h"

namespace tamp {
namespace {

constexpr size_t kBufferBytes = size_t{1} << 20;

// Members of a gzip file may simply follow each other. It is empty if it fails.
std::string gzip_member(std::string& bytes, int level) {
  static auto* const measure =
      jdk_function<const char*(size_t, size_t*, size_t*, int)>("zip", "ZIP_GZip_InitParams");
  static auto* const compress =
      jdk_function<size_t(char*, size_t, char*, size_t, char*, size_t, int, char*, const char**)>(
          "zip", "ZIP_GZip_Fully");
  size_t most_bytes = 0, scratch_bytes = 0;
  const char* error = measure(bytes.size(), &most_bytes, &scratch_bytes, level);
  std::string member(most_bytes, 0), scratch(scratch_bytes, 0);
  member.resize(compress(bytes.data(), bytes.size(), member.data(), most_bytes, scratch.data(), scratch_bytes,
                         level, nullptr, &error));
  return member;
}

}  // namespace

HprofWriter::HprofWriter(int file, int compression) : file_(file), compression_(compression) {
  constexpr char kFormat[] = "JAVA PROFILE 1.0.2";
  raw({kFormat, sizeof kFormat});
  u4(kIdBytes);
  number(read_clock(CLOCK_REALTIME) / kNanosPerMilli, sizeof(int64_t));
}

void HprofWriter::begin(Record record, size_t bytes) {
  end_segment();
  u1(static_cast<uint8_t>(record));
  u4(0);  // microseconds since the start
  u4(bytes);
}

void HprofWriter::begin_in_heap(uint8_t tag, size_t bytes) {
  if (bytes >= kBufferBytes) {
    begin(Record::HeapSegment, 1 + bytes);
  } else if (segment_start_ == 0 || buffer_.size() >= kBufferBytes) {
    end_segment();
    flush();
    begin(Record::HeapSegment, 0);
    segment_start_ = buffer_.size();
  }
  u1(tag);
}

void HprofWriter::raw(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes && segment_start_ == 0) flush();
}

void HprofWriter::end_segment() {
  const size_t start = std::exchange(segment_start_, 0);
  if (start == 0) return;
  const uint32_t length = __builtin_bswap32(buffer_.size() - start);
  std::memcpy(&buffer_[start - sizeof length], &length, sizeof length);
}

void HprofWriter::flush() {
  if (compression_ != 0 && !buffer_.empty() && (buffer_ = gzip_member(buffer_, compression_)).empty())
    error_ = ENOMEM;
  for (std::string_view rest = buffer_; !rest.empty() && error_ == 0;) {
    const ssize_t written = write(file_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) error_ = errno;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  bytes_written_ += buffer_.size();
  buffer_.clear();
}

int HprofWriter::finish() {
  begin(Record::HeapEnd, 0);
  flush();
  return error_;
}

}  // namespace tamp
