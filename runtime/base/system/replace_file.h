// Writes a report so that an earlier one is never lost for half of a new one.
#pragma once

#include <string>
#include <string_view>

namespace tamp {

// Both set `errno` when they answer false.

// It neither creates the file nor changes it.
[[nodiscard]] bool can_write_file(const std::string& path);

// The file has either all of its old content or all of the new. A link, a device, or a file in a folder that
// takes no new files is written in place instead.
[[nodiscard]] bool replace_file(const std::string& path, std::string_view content);

}  // namespace tamp
