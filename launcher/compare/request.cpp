#include "launcher/compare/request.h"

#include <fmt/core.h>
#include <wordexp.h>

#include "launcher/options/option_text.h"

namespace tamp::compare {
namespace {

constexpr const char* kUsage =
    "Usage: tamp --compare [--runs N] [--with JAVA] [--json FILE] [--html FILE] [--sources PATH] "
    "<java arguments>";

// The options of `java` whose value is the next word.
constexpr std::string_view kOptionsWithValue =
    " -cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules --limit-modules "
    "--add-exports --add-opens --add-reads --patch-module --enable-native-access --source ";

// An @argfile may hold the main class.
bool starts_program(std::string_view word) {
  return !word.starts_with('-') || is_listed(word, " -jar -m --module ") || word.starts_with("--module=");
}

// As a shell would split it; empty if it is malformed.
Words split_command(const std::string& text) {
  wordexp_t expansion;
  if (wordexp(text.c_str(), &expansion, WRDE_NOCMD) != 0) return {};
  Words words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  return words;
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

std::nullopt_t refuse(std::string_view reason) {
  fmt::print(stderr, "tamp: {}\n{}\n", reason, kUsage);
  return std::nullopt;
}

// Answers what it expected instead, or null.
const char* set_option(Request& request, std::string_view name, const std::string& value) {
  if (value.empty()) return "a value";
  if (name == "--runs") {
    request.runs = parse_int(value).value_or(0);
    if (request.runs < 1) return "a number, 1 or more";
  } else if (name == "--with") {
    request.other_vms.push_back(value);
    if (split_command(value).empty()) return "a command";
  } else if (name == "--json") {
    request.json_file = value;
  } else if (name == "--html") {
    request.html_file = value;
  } else {
    request.source_path = value;
  }
  return nullptr;
}

}  // namespace

Words Request::tamp_command(const std::string& java, const Words& mode) const {
  Words command = {java};
  for (const Words* part : {&vm_options, &mode, &program}) append(command, *part);
  return command;
}

Words Request::other_command(const std::string& vm) const {
  Words command = split_command(vm);
  for (const std::string& option : vm_options)
    if (!option.starts_with("-Xjit") && !option.starts_with("-Xprof")) command.push_back(option);
  append(command, program);
  return command;
}

std::optional<Request> parse_request(std::span<char* const> arguments) {
  Request request;
  auto word = arguments.begin();
  for (; word != arguments.end(); ++word) {
    std::string_view value = *word;
    const std::string_view name = take_until(value, "=");
    if (!is_listed(name, " --runs --with --json --html --sources ")) break;
    if (name == *word && word + 1 != arguments.end()) value = *++word;
    if (const char* expected = set_option(request, name, std::string(value)))
      return refuse(fmt::format("{} needs {}", name, expected));
  }

  for (; word != arguments.end() && !starts_program(*word); ++word) {
    request.vm_options.emplace_back(*word);
    if (is_listed(*word, kOptionsWithValue) && word + 1 != arguments.end())
      request.vm_options.emplace_back(*++word);
  }
  request.program.assign(word, arguments.end());
  if (request.program.empty()) return refuse("--compare needs a program to run");
  return request;
}

}  // namespace tamp::compare
