// The commands of `jcmd`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/base/java_version.h"
#include "runtime/base/result.h"
#include "runtime/tooling/attach/syntax.h"

namespace tamp {

struct Thread;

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
