#include "runtime/classfile/syntax.h"

#include <cstdint>

namespace tamp {
namespace {

bool is_continuation(std::string_view text, size_t at) {
  return at < text.size() && (text[at] & 0xc0) == 0x80;
}

// The length of the character of several bytes at the start of `text`; 0 if it is malformed.
size_t sequence_length(std::string_view text, bool allows_overlong) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if ((lead & 0xe0) == 0xc0 && is_continuation(text, 1)) {
    const int value = (lead & 0x1f) << 6 | (text[1] & 0x3f);
    return value == 0 || value >= 0x80 || allows_overlong ? 2 : 0;
  }
  if ((lead & 0xf0) == 0xe0 && is_continuation(text, 1) && is_continuation(text, 2)) {
    const int value = (lead & 0x0f) << 12 | (text[1] & 0x3f) << 6;
    return value >= 0x800 || allows_overlong ? 3 : 0;
  }
  return 0;
}

bool is_reserved(char letter) { return letter == '.' || letter == ';' || letter == '['; }

// The length of the field descriptor at the start of `text`; 0 if there is none.
size_t descriptor_length(std::string_view text) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMaxArrayDimensions) return 0;
  if (text[dimensions] != 'L')
    return std::string_view("ZBCSIJFD").find(text[dimensions]) == text.npos ? 0 : dimensions + 1;
  const size_t end = text.find(';', dimensions);
  return end != text.npos && is_class_name(text.substr(dimensions + 1, end - dimensions - 1)) ? end + 1 : 0;
}

}  // namespace

bool is_modified_utf8(std::string_view text, bool allows_overlong) {
  for (size_t at = 0; at < text.size();) {
    if (static_cast<int8_t>(text[at]) > 0) {
      at++;
      continue;
    }
    const size_t length = sequence_length(text.substr(at), allows_overlong);
    if (length == 0) return false;
    at += length;
  }
  return true;
}

bool is_field_name(std::string_view name) {
  for (const char letter : name)
    if (is_reserved(letter) || letter == '/') return false;
  return !name.empty();
}

bool is_method_name(std::string_view name) {
  for (const char letter : name)
    if (letter == '<' || letter == '>') return name == "<init>" || name == "<clinit>";
  return is_field_name(name);
}

bool is_class_name(std::string_view name) {
  char previous = '/';
  for (const char letter : name) {
    if (is_reserved(letter) || (letter == '/' && previous == '/')) return false;
    previous = letter;
  }
  return previous != '/';
}

bool is_field_descriptor(std::string_view text) {
  return !text.empty() && descriptor_length(text) == text.size();
}

bool is_method_descriptor(std::string_view text) {
  if (!text.starts_with('(')) return false;
  text.remove_prefix(1);
  while (const size_t length = descriptor_length(text)) text.remove_prefix(length);
  return text == ")V" || (text.starts_with(')') && is_field_descriptor(text.substr(1)));
}

}  // namespace tamp
