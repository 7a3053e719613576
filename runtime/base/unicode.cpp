#include "runtime/base/unicode.h"

#include <cstdint>

namespace tamp {
namespace {

constexpr std::string_view kEncodedNul = "\xc0\x80", kReplacement = "\xef\xbf\xbd";
constexpr char32_t kFirstHigh = 0xd800, kFirstLow = 0xdc00, kFirstSupplementary = 0x10000;
constexpr size_t kSurrogateBytes = 3;

// The surrogate that the text starts with, or 0.
char32_t leading_surrogate(std::string_view text) {
  if (text.size() < kSurrogateBytes || text[0] != '\xed' || static_cast<uint8_t>(text[1]) < 0xa0) return 0;
  return 0xd000 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
}

void append_supplementary(std::string& text, char32_t code_point) {
  text += static_cast<char>(0xf0 | code_point >> 18);
  for (const int shift : {12, 6, 0}) text += static_cast<char>(0x80 | (code_point >> shift & 0x3f));
}

}  // namespace

std::string to_standard_utf8(std::string_view text) {
  std::string standard;
  standard.reserve(text.size());
  while (!text.empty()) {
    const char32_t first = leading_surrogate(text);
    const char32_t second = first != 0 ? leading_surrogate(text.substr(kSurrogateBytes)) : 0;
    if (first < kFirstLow && second >= kFirstLow) {
      append_supplementary(standard,
                           kFirstSupplementary + ((first - kFirstHigh) << 10) + (second - kFirstLow));
      text.remove_prefix(2 * kSurrogateBytes);
    } else if (first != 0 || text.starts_with(kEncodedNul)) {
      standard += kReplacement;
      text.remove_prefix(first != 0 ? kSurrogateBytes : kEncodedNul.size());
    } else {
      standard += text.front();
      text.remove_prefix(1);
    }
  }
  return standard;
}

}  // namespace tamp
