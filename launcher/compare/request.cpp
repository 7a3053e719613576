#include "launcher/compare/request.h"

#include <fmt/core.h>
#include <wordexp.h>

#include <algorithm>

#include <cmath>
#include <set>
#include "launcher/jli.h"
#include "launcher/options/option_text.h"

namespace tamp::compare {
namespace {

constexpr const char* kUsage =
    "Usage: tamp --compare [--runs N] [--modes int,templates,jit] [--with JAVA] [--json FILE] [--html FILE]\n"
    "         [--sources PATH] [--baseline FILE | --against ARGUMENTS] [--fail-above N%] <java arguments>";

// The options of `java` whose value is the next word.
constexpr std::string_view kOptionsWithValue =
    " -cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules --limit-modules "
    "--add-exports --add-opens --add-reads --patch-module --enable-native-access --source ";

constexpr std::string_view kOwnOptions =
    " --runs --modes --with --json --html --sources --baseline --against --fail-above ";
// With those above, all the options of `java` that have two dashes and let it run a program.
constexpr std::string_view kOtherLongOptions =
    " --disable-@files --dry-run --enable-preview --illegal-access --show-module-resolution --show-version ";

std::string_view name_of(std::string_view option) { return take_until(option, "="); }

bool starts_program(std::string_view word) {
  const bool is_option = word.starts_with('-') || word.starts_with('@');
  return !is_option || is_listed(name_of(word), " -jar -m --module ");
}

// How many of the words are options of the VM, or their values.
size_t count_vm_options(std::span<const std::string> words) {
  size_t count = 0;
  while (count < words.size() && !starts_program(words[count]))
    count += is_listed(words[count], kOptionsWithValue) ? 2 : 1;
  return std::min(count, words.size());
}

// If the file cannot be read, libjli says so and ends the process.
Words read_argument_file(const std::string& word) {
  const JliList* list = JLI_PreprocessArg(word.c_str(), false);
  return list != nullptr ? Words(list->elements, list->elements + list->size) : Words();
}

// As a shell would split it; empty if it is malformed.
Words split_command(const std::string& text) {
  wordexp_t expansion;
  if (wordexp(text.c_str(), &expansion, WRDE_NOCMD) != 0) return {};
  Words words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  return words;
}

// The value of --with, such as `taskset -c 0 java` and `-cp v2 -Xmx1g`.
struct OtherVm {
  Words launcher, options;
};

// The options are the longest run of them at the end, but never reach back over the name of a VM.
OtherVm split_other_vm(const std::string& text) {
  const Words words = split_command(text);
  const auto names_vm = [](const std::string& word) {
    return is_listed(word.substr(word.rfind('/') + 1), " java tamp ");
  };
  const auto named = std::ranges::find_if(words, names_vm);
  auto cut = (named != words.end() ? named : words.begin()) + 1;
  while (count_vm_options({cut, words.end()}) != static_cast<size_t>(words.end() - cut)) ++cut;
  return {{words.begin(), cut}, {cut, words.end()}};
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

std::nullopt_t refuse(std::string_view reason) {
  fmt::print(stderr, "tamp: {}\n{}\n", reason, kUsage);
  return std::nullopt;
}

// Empty if one is unknown.
Words parse_modes(std::string_view names) {
  std::set<const Tier*> tiers;
  while (!names.empty()) tiers.insert(find_named(kTiers, take_until(names, ",")));
  if (tiers.contains(nullptr)) return {};
  Words options;
  for (const Tier* tier : tiers) options.emplace_back(tier->option);
  return options;
}

// Answers what it expected instead, or null.
const char* set_option(Request& request, std::string_view name, const std::string& value) {
  if (value.empty()) return "a value";
  if (name == "--runs") {
    request.runs = parse_int(value).value_or(0);
    if (request.runs < 1) return "a number, 1 or more";
  } else if (name == "--modes") {
    request.modes = parse_modes(value);
    if (request.modes.empty()) return "some of int, templates and jit, separated by commas";
  } else if (name == "--with") {
    request.other_vms.push_back(value);
    if (split_command(value).empty()) return "a command";
  } else if (name == "--against") {
    request.earlier_program = {.rest = split_command(value)};
  } else if (name == "--fail-above") {
    // Without its sign, 0.05 could mean either of two limits.
    const double percent = parse_real(std::string_view(value).substr(0, value.size() - 1)).value_or(-1);
    if (!value.ends_with('%') || !(percent >= 0 && std::isfinite(percent))) return "a percentage, such as 5%";
    request.most_slow_down = percent / 100;
  } else {
    (name == "--json"       ? request.json_file
     : name == "--html"     ? request.html_file
     : name == "--baseline" ? request.baseline_file
                            : request.source_path) = value;
  }
  return nullptr;
}

// An @argfile that names the program belongs to it as a whole. The answer is the VM's options in that file.
Words cut_java_arguments(Program& program, const Words& words) {
  JLI_InitArgProcessing(false, false);
  auto cut = words.begin() + static_cast<ptrdiff_t>(count_vm_options(words));
  Words late;
  for (auto word = words.begin(); word < cut && *word != "--disable-@files"; ++word) {
    if (!word->starts_with('@')) continue;
    Words inside = read_argument_file(*word);
    const size_t count = count_vm_options(inside);
    if (count == inside.size()) continue;
    inside.resize(count);
    late = std::move(inside);
    cut = word;
  }
  program = {{words.begin(), cut}, {cut, words.end()}};
  return late;
}

using Mistake = std::optional<std::string>;

// Otherwise a slip in an option of --compare would show only as a failure of each run.
Mistake check_vm_option(std::string_view name) {
  if (is_listed(name, kOwnOptions)) return fmt::format("{} must come before the Java arguments", name);
  const bool is_known = is_listed(name, kOptionsWithValue) || is_listed(name, kOtherLongOptions);
  if (is_known || (!name.starts_with("--") && !is_listed(fmt::format("-{}", name), kOwnOptions))) return {};
  return fmt::format("--compare has no option {}", name);
}

bool sets_class_path(std::string_view option) {
  return is_listed(name_of(option), " -cp -classpath --class-path -Djava.class.path ");
}

// A column must not be headed by options that later words undo. `late` are options within `program.rest`.
Mistake find_override(const Program& program, const Words& late, const Words& other_vms) {
  const std::string& first = program.rest.front();
  for (const std::string& option : late) {
    if (option.starts_with("-Xjit") || is_listed(option, " -Xint -Xmixed -Xcomp "))
      return fmt::format("{} in {} would override the modes; name the program outside that file", option,
                         first);
  }
  for (const std::string& vm : other_vms) {
    const Words options = split_other_vm(vm).options;
    if (!options.empty() && !late.empty())
      return fmt::format("the options in {} could override those of '{}'; name the program outside that file",
                         first, vm);
    if (first == "-jar" && std::ranges::any_of(options, sets_class_path))
      return fmt::format("-jar would override the class path of '{}'; use -cp and the main class", vm);
  }
  return {};
}

Mistake read_program(Program& program, const Words& words, const Words& other_vms, std::string_view option) {
  const Words late = cut_java_arguments(program, words);
  for (const std::string& word : program.vm_options)
    if (Mistake mistake = check_vm_option(name_of(word))) return mistake;
  if (program.rest.empty()) return fmt::format("{} needs a program to run", option);
  return find_override(program, late, other_vms);
}

Mistake check_gate(const Request& request) {
  const bool has_file = !request.baseline_file.empty();
  if (has_file && request.earlier_program) return "give either --baseline or --against";
  if (!request.most_slow_down) return {};
  if (!has_file && !request.earlier_program) return "--fail-above needs --baseline or --against";
  return request.runs < 2 ? Mistake("--fail-above needs two runs or more, to know the noise") : std::nullopt;
}

}  // namespace

Words Program::arguments() const {
  Words words = vm_options;
  append(words, rest);
  return words;
}

Words Program::tamp_command(const std::string& java, const Words& mode) const {
  Words command = {java};
  for (const Words* part : {&vm_options, &mode, &rest}) append(command, *part);
  return command;
}

Words Program::other_command(const std::string& vm) const {
  OtherVm other = split_other_vm(vm);
  Words command = std::move(other.launcher);
  for (const std::string& option : vm_options)
    if (!option.starts_with("-Xjit") && !option.starts_with("-Xprof")) command.push_back(option);
  append(command, other.options);
  append(command, rest);
  return command;
}

std::optional<Request> parse_request(std::span<char* const> arguments) {
  Request request;
  auto word = arguments.begin();
  for (; word != arguments.end(); ++word) {
    std::string_view value = *word;
    const std::string_view name = take_until(value, "=");
    if (!is_listed(name, kOwnOptions)) break;
    if (name == *word && word + 1 != arguments.end()) value = *++word;
    if (const char* expected = set_option(request, name, std::string(value)))
      return refuse(fmt::format("{} needs {}", name, expected));
  }

  Mistake mistake =
      read_program(request.program, Words(word, arguments.end()), request.other_vms, "--compare");
  if (std::optional<Program>& earlier = request.earlier_program; earlier && !mistake)
    mistake = read_program(*earlier, Words(earlier->rest), {}, "--against");
  if (!mistake) mistake = check_gate(request);
  return mistake ? refuse(*mistake) : std::optional(request);
}

}  // namespace tamp::compare
