#include "launcher/compare/output.h"

#include <algorithm>

#include "launcher/options/option_text.h"

namespace tamp::compare {
namespace {

constexpr size_t kChunkBytes = 64 << 10;
// Of a line that differs, so much is kept before the first difference, and so much in all.
constexpr off_t kLeadingBytes = 120, kExcerptBytes = 1000;
constexpr std::string_view kOmission = "...";

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

// The line around the difference, with its line break, cut between characters.
std::optional<std::string> excerpt(const TemporaryFile& file, off_t line_start, off_t difference) {
  const off_t start = std::max(line_start, difference - kLeadingBytes);
  std::string text = file.read(start, kExcerptBytes + 1);
  if (text.empty()) return std::nullopt;
  if (const size_t end = text.find('\n'); end != std::string::npos) {
    text.resize(end + 1);
  } else if (std::ssize(text) > kExcerptBytes) {
    text.replace(std::find_if_not(text.rbegin(), text.rend() - 1, is_continuation).base() - 1, text.end(),
                 kOmission);
  }
  if (start > line_start)
    text.replace(text.begin(), std::ranges::find_if_not(text, is_continuation), kOmission);
  return text;
}

}  // namespace

std::optional<Difference> first_difference(const TemporaryFile& reference, const TemporaryFile& output) {
  int64_t line = 1;
  for (off_t offset = 0, line_start = 0;; offset += kChunkBytes) {
    const std::string expected = reference.read(offset, kChunkBytes),
                      found = output.read(offset, kChunkBytes);
    const bool is_same = expected == found;
    const std::string_view common(expected.begin(),
                                  is_same ? expected.end() : std::ranges::mismatch(expected, found).in1);
    for (size_t end = common.find('\n'); end != std::string_view::npos; end = common.find('\n', end + 1)) {
      line++;
      line_start = offset + static_cast<off_t>(end) + 1;
    }
    if (!is_same) {
      const off_t place = offset + std::ssize(common);
      return Difference{.line = line,
                        .expected = excerpt(reference, line_start, place),
                        .found = excerpt(output, line_start, place)};
    }
    if (expected.size() < kChunkBytes) return std::nullopt;
  }
}

std::vector<std::string> first_lines(const TemporaryFile& output, size_t count) {
  const std::string start = output.read(0, kChunkBytes);
  std::vector<std::string> lines;
  for (std::string_view rest = start; !rest.empty() && lines.size() < count;)
    lines.emplace_back(take_until(rest, "\n"));
  return lines;
}

}  // namespace tamp::compare
