// What a profile is to hold, and where it is to go: the sub-options of -Xprof, which jcmd takes too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tamp::inspect {

struct ProfileRequest {
  bool prints_text = false;                          // even if there are files
  std::string json_file, html_file, collapsed_file;  // empty for none
  std::string source_path;
  bool shows_allocations = false;
  bool shows_waits = false;
  bool shows_threads = false;
  bool sorts_with_callees = false;
  int64_t delay_nanos = 0;

  bool has_files() const { return !json_file.empty() || !html_file.empty() || !collapsed_file.empty(); }

  // Each answers what is wrong, if anything is.
  std::optional<std::string> set(std::string_view name, std::optional<std::string_view> value);
  std::optional<std::string> set_all(std::string_view separated_by_commas);
};

}  // namespace tamp::inspect
