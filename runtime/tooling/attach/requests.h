// The requests of the attach protocol, version 1: the version, a name and three arguments, each ended by a
// NUL. The answer is a line with a status, and then text.
#pragma once

#include <array>
#include <optional>
#include <string>

namespace tamp {

struct Thread;

struct AttachRequest {
  static constexpr size_t kMostBytes = size_t{64} << 10;

  std::string version;
  std::string name;
  std::array<std::string, 3> arguments;
};

// Nothing if more must come.
std::optional<AttachRequest> parse_attach_request(std::string_view bytes);

std::string answer_attach_request(Thread& thread, const AttachRequest& request);

}  // namespace tamp
