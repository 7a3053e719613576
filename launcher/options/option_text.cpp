#include "launcher/options/option_text.h"

#include <cctype>
#include <charconv>
#include <cstdio>

namespace tamp {

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view head = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

bool is_listed(std::string_view word, std::string_view words) {
  return word.find(' ') == std::string_view::npos &&
         words.find(" " + std::string(word) + " ") != std::string_view::npos;
}

std::optional<int> parse_int(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return {};
  return value;
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return {};
  return value;
}

std::optional<size_t> parse_size(std::string_view text) {
  const int base = consume(text, "0x") || consume(text, "0X") ? 16 : 10;
  size_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc()) return {};
  if (end == text.end()) return value;

  const size_t unit = std::string_view("kmgt").find(static_cast<char>(std::tolower(*end)));
  if (unit == std::string_view::npos || end + 1 != text.end()) return {};
  if (__builtin_mul_overflow(value, size_t{1} << 10 * (unit + 1), &value)) return {};
  return value;
}

std::optional<std::string> read_file(std::string_view path) {
  FILE* file = std::fopen(std::string(path).c_str(), "r");
  if (!file) return {};
  std::string text;
  for (int c = std::getc(file); c != EOF; c = std::getc(file)) text += static_cast<char>(c);
  const bool failed = std::ferror(file) != 0;
  std::fclose(file);
  if (failed) return {};
  return text;
}

}  // namespace tamp
