// Reads the pieces that options are made of.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tamp {

// Removes `prefix` from `text`, if it is there.
bool consume(std::string_view& text, std::string_view prefix);

// Removes and returns all up to the first of `separators`, and drops that separator.
std::string_view take_until(std::string_view& text, std::string_view separators);

// Whether `word` is among `words`, each of which has a space before and after it.
bool is_listed(std::string_view word, std::string_view words);

// The row of a table that has this `name`, or null.
template <typename Row, size_t kCount>
const Row* find_named(const Row (&rows)[kCount], std::string_view name) {
  for (const Row& row : rows)
    if (row.name == name) return &row;
  return nullptr;
}

std::optional<int> parse_int(std::string_view text);
std::optional<double> parse_real(std::string_view text);
std::optional<size_t> parse_size(std::string_view text);  // such as 512k, 64M or 0x1000

std::optional<std::string> read_file(std::string_view path);

}  // namespace tamp
