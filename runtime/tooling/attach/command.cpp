#include "runtime/tooling/attach/command.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/vm/threads/thread.h"

namespace tamp {
namespace {

using Form = CommandParameter::Form;

auto& commands = *new std::vector<const Command*>();

Result<std::string> run_line(Thread& thread, std::string_view line) {
  const std::optional<std::vector<std::string>> words = split_command_line(line);
  if (!words) return thread.raise(JavaError::IllegalArgument, "Format error in diagnostic command arguments");
  if (words->empty() || words->front().starts_with('#')) return "";
  const Command* command = find_command(words->front());
  if (command == nullptr) return thread.raise(JavaError::IllegalArgument, "Unknown diagnostic command");
  CommandArguments arguments;
  if (const auto mistake = parse_arguments(command->parameters, std::span(*words).subspan(1), arguments))
    return thread.raise(JavaError::IllegalArgument, *mistake);
  return command->run(thread, arguments);
}

std::string describe(const Command& command) {
  std::string syntax, arguments, named;
  for (const auto& [name, form, description] : command.parameters) {
    if (form >= Form::Argument)
      syntax += fmt::format(fmt::runtime(form == Form::Argument ? " [<{}>]" : " <{}>"), name);
    (form >= Form::Argument ? arguments : named) +=
        fmt::format("\t{}{} : {}\n", name, form == Form::Option ? "=<value>" : "", description);
  }
  return fmt::format("{0}\n{1}\n\nSyntax : {0}{2}{3}\n{4}{5}", command.name, command.description,
                     named.empty() ? "" : " [options]", syntax,
                     arguments.empty() ? "" : "\nArguments:\n" + arguments,
                     named.empty() ? "" : "\nOptions:\n" + named);
}

}  // namespace

void add_commands(std::span<const Command> added) {
  for (const Command& command : added)
    if (java_version >= command.first_java) commands.push_back(&command);
  std::ranges::sort(commands, {}, &Command::name);
}

const std::vector<const Command*>& all_commands() { return commands; }

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found != commands.end() ? *found : nullptr;
}

Result<std::string> run_commands(Thread& thread, std::string_view lines) {
  std::string output;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    output += TRY(run_line(thread, line));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
  }
  return output;
}

Result<std::string> help(Thread& /*thread*/, CommandArguments& arguments) {
  if (const auto name = arguments.find("command"); name != arguments.end()) {
    const Command* command = find_command(name->second);
    return command != nullptr ? describe(*command)
                              : fmt::format("Help unavailable : '{}' : No such command\n", name->second);
  }
  const bool describes = arguments.contains("-all");
  std::string text = describes ? "" : "The following commands are available:\n";
  for (const Command* command : commands)
    text += describes ? describe(*command) + '\n' : fmt::format("{}\n", command->name);
  return describes ? text : text + "\nFor more information about a specific command use 'help <command>'.\n";
}

}  // namespace tamp
