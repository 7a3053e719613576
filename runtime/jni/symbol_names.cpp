// Spells a native method's name as a C symbol (JNI specification, "Resolving Native Method Names").
#include <fmt/core.h>

#include "runtime/classfile/descriptor.h"
#include "runtime/jni/native_methods.h"
#include "runtime/meta/class.h"

namespace tamp {
namespace {

// Modified UTF-8 has one, two or three bytes for each UTF-16 unit.
char16_t take_unit(std::string_view& text) {
  const auto first = static_cast<uint8_t>(text[0]);
  const size_t length = first < 0x80 ? 1 : first < 0xe0 ? 2 : 3;
  char16_t unit = length == 1 ? first : first & (length == 2 ? 0x1f : 0x0f);
  for (const char next : text.substr(1, length - 1)) unit = unit << 6 | (next & 0x3f);
  text.remove_prefix(length);
  return unit;
}

bool is_ascii_alphanumeric(char16_t unit) {
  return (unit >= '0' && unit <= '9') || (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z');
}

// Fails where a name starts with a digit that would read as an escape.
bool append_escaped(std::string& symbol, std::string_view text) {
  for (bool starts_name = true; !text.empty();) {
    const char16_t unit = take_unit(text);
    if (starts_name && unit >= '0' && unit <= '3') return false;
    starts_name = unit == '/';
    switch (unit) {
      case '/': symbol += '_'; break;
      case '_': symbol += "_1"; break;
      case ';': symbol += "_2"; break;
      case '[': symbol += "_3"; break;
      default:
        if (is_ascii_alphanumeric(unit)) {
          symbol += static_cast<char>(unit);
        } else {
          symbol += fmt::format("_0{:04x}", static_cast<unsigned>(unit));
        }
    }
  }
  return true;
}

}  // namespace

std::array<std::string, 2> jni_symbol_names(const Method& method) {
  std::string short_name = "Java_";
  if (!append_escaped(short_name, method.holder->name.text())) return {};
  short_name += '_';
  if (!append_escaped(short_name, method.name.text())) return {};

  const std::string_view descriptor = method.descriptor.text();
  const std::string_view parameters =
      descriptor.substr(1, descriptor.size() - return_descriptor(descriptor).size() - 2);
  std::string long_name = short_name + "__";
  if (!append_escaped(long_name, parameters)) long_name.clear();
  return {short_name, long_name};
}

}  // namespace tamp
