// Reads the bytes that a tool sends. A request of the attach protocol, version 1, is the version, a name and
// three arguments, each ended by a NUL. The first argument of `jcmd` holds command lines.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tamp {

struct AttachRequest {
  static constexpr size_t kMostBytes = size_t{64} << 10;

  std::string version;
  std::string name;
  std::array<std::string, 3> arguments;
};

// Nothing if more must come.
std::optional<AttachRequest> parse_attach_request(std::string_view bytes);

struct CommandParameter {
  enum class Form : uint8_t {
    Switch,    // `name`, `name=true` or `name=false`
    Option,    // `name=value`
    Argument,  // by its position
    RequiredArgument,
  };

  std::string_view name;
  Form form;
  std::string_view description;

  bool is_named() const { return form <= Form::Option; }
};

// By the names of their parameters. A switch is there only if it is on.
using CommandArguments = std::map<std::string_view, std::string>;

// Quotes keep spaces. There is nothing if one is left open.
std::optional<std::vector<std::string>> split_command_line(std::string_view line);

// Answers what is wrong, if anything is.
std::optional<std::string> parse_arguments(std::span<const CommandParameter> parameters,
                                           std::span<const std::string> words, CommandArguments& arguments);

}  // namespace tamp
