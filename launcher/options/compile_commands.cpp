#include "launcher/options/compile_commands.h"

#include <fmt/core.h>

#include "launcher/options/jit_options.h"
#include "launcher/options/option_text.h"

namespace tamp {
namespace {

constexpr PatternList kCompileCommands[] = {
    {"inline", &JitOptions::always_inline},      {"dontinline", &JitOptions::never_inline},
    {"exclude", &JitOptions::exclude},           {"compileonly", &JitOptions::limit},
    {"blackhole", &JitOptions::blackholes},      {"print", &JitOptions::disassemble},
    {"printassembly", &JitOptions::disassemble},
};

// These tune HotSpot's own compilers.
constexpr std::string_view kTuningCommands =
    " backgroundcompilation compilethresholdscaling controlintrinsic disableintrinsic maxnodelimit "
    "repeatcompilation vectorize ";
// These promise output or a stop.
constexpr std::string_view kUnmetCommands =
    " option log break breakatcompile breakatexecute printcompilation printinlining printintrinsics "
    "printoptoassembly ";

// HotSpot takes spaces and commas between class, method and descriptor, and the start of a descriptor.
std::string method_pattern_in(std::string_view words) {
  std::string pattern;
  while (!words.empty()) {
    const std::string_view word = take_until(words, ", \t");
    if (word.empty()) continue;
    const bool has_method = pattern.find_first_of(".:") != std::string::npos;
    if (has_method && !word.starts_with('(')) break;  // the command's value
    if (!pattern.empty() && !has_method) pattern += '.';
    pattern += word;
  }
  if (pattern.find('(') != std::string::npos) pattern += '*';
  return pattern;
}

// A command is only a hint, so a bad one is reported and passed over, as on HotSpot.
void parse_compile_command(CommandLine& line, std::string_view command) {
  std::string_view rest = command;
  std::string name(take_until(rest, ", \t"));
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  if (name == "quiet") {
    line.echo_compile_commands = false;
    return;
  }
  if (is_listed(name, kTuningCommands)) return;
  if (is_listed(name, kUnmetCommands))
    return line.warn(fmt::format("CompileCommand '{}' has no effect: tamp does not have it", command));

  const PatternList* list = find_named(kCompileCommands, name);
  const std::string pattern = method_pattern_in(rest);
  if (!list || pattern.empty())
    return line.notices.push_back(fmt::format("Ignoring unrecognized CompileCommand '{}'", command));
  (line.options.jit.*list->patterns).emplace_back(pattern);
  // JMH looks for this line to learn that a command is understood.
  if (line.echo_compile_commands) line.notices.push_back(fmt::format("CompileCommand: {} {}", name, pattern));
}

}  // namespace

void parse_compile_commands(CommandLine& line, std::string_view text) {
  while (!text.empty()) {
    std::string_view command = take_until(text, "\r\n");
    command.remove_prefix(std::min(command.find_first_not_of(" \t"), command.size()));
    if (!command.empty() && !command.starts_with('#')) parse_compile_command(line, command);
  }
}

void parse_compile_only(CommandLine& line, std::string_view text) {
  std::vector<MethodPattern>& limit = line.options.jit.limit;
  while (!text.empty()) {
    const std::string name(take_until(text, ", \t\r\n"));
    if (name.empty()) continue;
    if (name.find_first_of(".:") == 0) {
      limit.emplace_back("*" + name);
    } else if (name.find_last_of(".:") == name.size() - 1) {
      limit.emplace_back(name + "*");
    } else {  // with dots alone, nothing tells a method from a class in a package
      limit.emplace_back(name);
      limit.emplace_back(name + ".*");
    }
  }
}

}  // namespace tamp
