#include "runtime/tooling/attach/syntax.h"

#include <fmt/core.h>

#include <utility>

namespace tamp {
namespace {

using Form = CommandParameter::Form;

std::optional<std::string> take_word(std::span<const CommandParameter> parameters, const std::string& word,
                                     CommandArguments& arguments) {
  const size_t equals = word.find('=');
  const std::string value = equals != std::string::npos ? word.substr(equals + 1) : "";
  for (const CommandParameter& parameter : parameters) {
    if (!parameter.is_named() || parameter.name != word.substr(0, equals)) continue;
    if (parameter.form == Form::Switch && !value.empty() && value != "true" && value != "false")
      return fmt::format("Boolean parsing error in command arguments. Could not parse boolean: {}.", value);
    if (parameter.form == Form::Option || value != "false") arguments[parameter.name] = value;
    return std::nullopt;
  }
  for (const CommandParameter& parameter : parameters)
    if (!parameter.is_named() && !word.starts_with('-') && arguments.try_emplace(parameter.name, word).second)
      return std::nullopt;
  return fmt::format("Unknown argument '{}' in diagnostic command.", word.substr(0, equals));
}

}  // namespace

std::optional<AttachRequest> parse_attach_request(std::string_view bytes) {
  AttachRequest request;
  auto& [first, second, third] = request.arguments;
  for (std::string* part : {&request.version, &request.name, &first, &second, &third}) {
    const size_t end = bytes.find('\0');
    if (end == std::string_view::npos) return std::nullopt;
    *part = bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    if (request.version != "1") break;
  }
  return request;
}

std::optional<std::vector<std::string>> split_command_line(std::string_view line) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (const char letter : line) {
    const bool separates = quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (!std::exchange(is_in_word, !separates) && !separates) words.emplace_back();
    if (letter == quote || (quote == 0 && (letter == '"' || letter == '\'')))
      quote = quote == 0 ? letter : '\0';
    else if (!separates)
      words.back() += letter;
  }
  return quote == 0 ? std::optional(words) : std::nullopt;
}

std::optional<std::string> parse_arguments(std::span<const CommandParameter> parameters,
                                           std::span<const std::string> words, CommandArguments& arguments) {
  for (const std::string& word : words)
    if (std::optional<std::string> mistake = take_word(parameters, word, arguments)) return mistake;
  for (const CommandParameter& parameter : parameters) {
    if (parameter.form == Form::RequiredArgument && !arguments.contains(parameter.name))
      return fmt::format("The argument '{}' is mandatory.", parameter.name);
  }
  return std::nullopt;
}

}  // namespace tamp
