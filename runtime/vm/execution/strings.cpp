#include "runtime/vm/execution/strings.h"

#include <algorithm>
#include <bit>

#include "runtime/object/heap_ref.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/execution/allocation.h"
#include "runtime/vm/linking/loading.h"

namespace tamp {
namespace {

enum class Coder : jbyte { Latin1, Utf16 };

constexpr char32_t kFirstSupplementary = 0x10000;
constexpr char16_t kHighSurrogate = 0xd800, kLowSurrogate = 0xdc00, kSurrogateMask = 0xfc00;

template <typename Unit, typename Text>
Result<Object*> new_string_of(Thread& thread, Text text) {
  if (text.size() > INT32_MAX / sizeof(Unit)) return throw_out_of_memory(thread, "String is too long");
  const auto bytes = static_cast<jint>(text.size() * sizeof(Unit));
  Array* value = TRY(allocate_array(thread, primitive_array_class(Type::Byte), bytes));
  std::copy(text.begin(), text.end(), value->data<Unit>());
  Object* string = TRY(allocate(thread, *library_layout.string_class));
  HeapRef<Array>(*string, library_layout.string_value) = value;
  string->at<Coder>(library_layout.string_coder) = sizeof(Unit) == 1 ? Coder::Latin1 : Coder::Utf16;
  return string;
}

// Removes one character from the front of `text`. A byte that starts no valid sequence stands for itself.
char32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t length = std::countl_one(lead);
  const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
  if (length < 2 || length > 4 || length > text.size() ||
      !std::all_of(text.begin() + 1, text.begin() + length, continues)) {
    text.remove_prefix(1);
    return lead;
  }
  char32_t code_point = lead & (0x7f >> length);
  for (const char byte : text.substr(1, length - 1)) code_point = code_point << 6 | (byte & 0x3f);
  text.remove_prefix(length);
  return code_point;
}

std::u16string decode(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const char32_t code_point = take_code_point(text);
    if (code_point < kFirstSupplementary) {
      units += static_cast<char16_t>(code_point);
    } else {
      units += static_cast<char16_t>(kHighSurrogate + ((code_point - kFirstSupplementary) >> 10));
      units += static_cast<char16_t>(kLowSurrogate + (code_point & 0x3ff));
    }
  }
  return units;
}

// Zero takes two bytes, as in modified UTF-8.
void append_encoded(std::string& text, char32_t code_point) {
  if (code_point != 0 && code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const int continuations = code_point < 0x800 ? 1 : code_point < kFirstSupplementary ? 2 : 3;
  text += static_cast<char>(0xff80 >> continuations | code_point >> 6 * continuations);
  for (int i = continuations - 1; i >= 0; i--) text += static_cast<char>(0x80 | (code_point >> 6 * i & 0x3f));
}

}  // namespace

Result<Object*> new_string(Thread& thread, std::string_view text) {
  const bool is_ascii = std::all_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) == 0; });
  return is_ascii ? new_string_of<char>(thread, text) : new_string(thread, decode(text));
}

Result<Object*> new_string(Thread& thread, std::u16string_view text) {
  const bool is_latin1 = std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= 0xff; });
  return is_latin1 ? new_string_of<uint8_t>(thread, text) : new_string_of<char16_t>(thread, text);
}

// A debugger may ask for a string whose constructor has not run yet.
StringChars::StringChars(Object& string)
    : is_latin1_(string.at<Coder>(library_layout.string_coder) == Coder::Latin1) {
  if (Array* value = HeapRef<Array>(string, library_layout.string_value)) bytes_ = value->elements<uint8_t>();
}

std::string StringChars::modified_utf8(jint start, jint count) const {
  if (is_latin1_) {
    const std::string_view letters(reinterpret_cast<const char*>(bytes_.data()) + start, count);
    if (std::all_of(letters.begin(), letters.end(), [](jbyte letter) { return letter > 0; }))
      return std::string(letters);
  }
  std::string text;
  text.reserve(count);
  for (jint i = start; i < start + count; i++) append_encoded(text, (*this)[i]);
  return text;
}

std::string to_modified_utf8(Object& string) {
  const StringChars chars(string);
  return chars.modified_utf8(0, chars.length());
}

std::string to_utf8(Object& string) {
  const StringChars chars(string);
  std::string text;
  for (jint i = 0; i < chars.length(); i++) {
    char32_t code_point = chars[i];
    if ((code_point & kSurrogateMask) == kHighSurrogate && i + 1 < chars.length() &&
        (chars[i + 1] & kSurrogateMask) == kLowSurrogate)
      code_point = kFirstSupplementary + ((code_point - kHighSurrogate) << 10) + (chars[++i] - kLowSurrogate);
    if (code_point == 0) {
      text += '\0';
    } else {
      append_encoded(text, code_point);
    }
  }
  return text;
}

}  // namespace tamp
