// The commands of `jcmd`, and how their lines are read.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/java_version.h"
#include "runtime/base/result.h"

namespace tamp {

struct Thread;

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

struct Command {
  std::string_view name;
  std::string_view description;
  std::span<const CommandParameter> parameters;
  Result<std::string> (*run)(Thread& thread, CommandArguments& arguments);
  int first_java = kOldestJava;
};

// Call it before the VM starts.
void add_commands(std::span<const Command> commands);

const std::vector<const Command*>& all_commands();  // by name
const Command* find_command(std::string_view name);

// Runs a command for each line, and gives their output. It throws IllegalArgumentException for a line that
// makes no sense.
Result<std::string> run_commands(Thread& thread, std::string_view lines);

Result<std::string> help(Thread& thread, CommandArguments& arguments);

}  // namespace tamp
