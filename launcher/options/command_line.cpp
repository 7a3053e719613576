#include "launcher/options/command_line.h"

#include <fmt/core.h>

#include <cctype>
#include <utility>

#include "launcher/options/hotspot_flags.h"
#include "launcher/options/jit_options.h"
#include "launcher/options/log_options.h"
#include "launcher/options/option_text.h"
#include "runtime/base/java_version.h"

namespace tamp {
namespace {

// The bounds that `java` sets, so that the same scripts fail.
constexpr size_t kMinHeapBytes = size_t{2} << 20, kMaxHeapBytes = size_t{1} << 46;
constexpr size_t kMinStackBytes = size_t{136} << 10, kMaxStackBytes = size_t{1} << 30;

// --- Properties ---

// The class library reads these options as properties. One that may be repeated gets a number.
struct ModuleOption {
  std::string_view prefix;
  std::string_view property;
  bool is_numbered;
};

constexpr ModuleOption kModuleOptions[] = {
    {"--add-exports=", "jdk.module.addexports", true},
    {"--add-modules=", "jdk.module.addmods", true},
    {"--add-opens=", "jdk.module.addopens", true},
    {"--add-reads=", "jdk.module.addreads", true},
    {"--enable-native-access=", "jdk.module.enable.native.access", true},
    {"--illegal-native-access=", "jdk.module.illegal.native.access", false},
    {"--limit-modules=", "jdk.module.limitmods", false},
    {"--module-path=", "jdk.module.path", false},
    {"--patch-module=", "jdk.module.patch", true},
    {"--upgrade-module-path=", "jdk.module.upgrade.path", false},
};

Refusal set_module_option(Options& to, const ModuleOption& option, std::string_view value) {
  if (option.prefix == "--patch-module=" && value.find('=') == std::string_view::npos)
    return "Missing '=' in --patch-module specification";
  std::string name(option.property);
  for (int number = 0; option.is_numbered && (number == 0 || to.find_property(name)); number++)
    name = fmt::format("{}.{}", option.property, number);
  to.set_property(name, value);
  return {};
}

bool is_module_property(std::string_view name) {
  for (const ModuleOption& option : kModuleOptions) {
    std::string_view rest = name;
    if (consume(rest, option.property) && (rest.empty() || rest.starts_with('.'))) return true;
  }
  return false;
}

// These say which VM this is, or belong to options of their own.
constexpr std::string_view kReadOnlyProperties =
    " java.vm.info java.vm.name java.vm.specification.name java.vm.specification.vendor "
    "java.vm.specification.version java.vm.vendor java.vm.version jdk.boot.class.path.append jdk.debug "
    "sun.management.compiler sun.nio.MaxDirectMemorySize ";

Refusal define_property(CommandLine& line, std::string_view value) {
  const std::string_view name = take_until(value, "=");
  if (!value.empty() && (name == "java.ext.dirs" || name == "java.endorsed.dirs"))
    return fmt::format("-D{}={} is not supported.  Use -classpath instead.", name, value);
  if (name.starts_with("com.sun.management")) line.options.tools.starts_management_agent = true;
  if (name == "sun.boot.library.path") {
    line.options.append_to_path(name, value);
    return {};
  }
  if (is_module_property(name) || is_listed(name, kReadOnlyProperties)) {
    line.warn(fmt::format("Ignoring -D{}: the name is reserved for internal use", name));
    return {};
  }
  if (name == "java.compiler" && (value.empty() || value == "NONE")) line.options.jit.enabled = false;
  line.options.set_property(name, value);
  return {};
}

Refusal append_to_boot_class_path(CommandLine& line, std::string_view path) {
  line.options.append_to_path("jdk.boot.class.path.append", path);
  return {};
}

// --- Assertions ---

// `target` is empty, ":Class" or ":package...".
bool set_assertions(AssertionOptions& assertions, std::string_view target, bool enabled) {
  if (target.empty()) {
    assertions.user_default = enabled;
    return true;
  }
  if (!consume(target, ":")) return false;
  const bool is_package = target.ends_with("...");
  if (is_package) target.remove_suffix(3);
  assertions.rules.push_back({std::string(target), is_package, enabled});
  return true;
}

bool parse_assertion_option(AssertionOptions& assertions, std::string_view option) {
  if (consume(option, "-enableassertions") || consume(option, "-ea"))
    return set_assertions(assertions, option, /*enabled=*/true);
  if (consume(option, "-disableassertions") || consume(option, "-da"))
    return set_assertions(assertions, option, /*enabled=*/false);
  return false;
}

// --- Options without a value ---

struct PlainOption {
  std::string_view spellings;  // see `is_listed`
  void (*apply)(Options& to);
};

constexpr PlainOption kPlainOptions[] = {
    {" -Xint ", [](Options& to) { to.jit.enabled = false; }},
    {" -Xjit -Xmixed ", [](Options& to) { to.jit.enabled = true; }},
    {" -Xcomp ",
     [](Options& to) {
       to.jit.enabled = true;
       to.jit.count = 0;
     }},
    {" -esa -enablesystemassertions ", [](Options& to) { to.assertions.system_default = true; }},
    {" -dsa -disablesystemassertions ", [](Options& to) { to.assertions.system_default = false; }},
    {" -Xverify -Xverify:all -Xverify:remote -Xfuture ", [](Options& to) { to.verify = true; }},
    {" -Xverify:none ", [](Options& to) { to.verify = false; }},
    {" --enable-preview ", [](Options& to) { to.enable_preview = true; }},
    {" -Xnoclassgc ", [](Options& to) { to.unload_classes = false; }},
    {" -Xrs ", [](Options& to) { to.handle_signals = false; }},
    // These tune or observe machinery that tamp does not have.
    {" -Xbatch -Xcheck:jni -Xdebug -Xnoagent -Xshare:auto -Xshare:off -Xshare:on ", [](Options& /*to*/) {}},
};

// These promise more than tamp does for them.
struct Shortfall {
  std::string_view spellings;
  std::string_view warning;
};

constexpr Shortfall kShortfalls[] = {
    {" -Xcheck:jni ", "has no effect: tamp does not make this check"},
    {" -Xshare:on ", "has no effect: tamp has no class data archive"},
    {" -Xverify -Xverify:all -Xfuture ", "leaves out the boot loader's classes, which tamp never verifies"},
};

// --- Options with a value ---

Refusal set_max_heap(CommandLine& line, std::string_view value) {
  line.options.max_heap_bytes = parse_size(value).value_or(0);
  if (line.options.max_heap_bytes == 0) return fmt::format("Invalid maximum heap size: -Xmx{}", value);
  return {};
}

Refusal set_size(size_t& size, std::string_view value, std::string_view complaint) {
  const std::optional<size_t> bytes = parse_size(value);
  if (!bytes) return fmt::format("{}{}", complaint, value);
  size = *bytes;
  return {};
}

Refusal set_initial_heap(CommandLine& line, std::string_view value) {
  return set_size(line.options.initial_heap_bytes, value, "Invalid initial heap size: -Xms");
}

Refusal set_stack_size(CommandLine& line, std::string_view value) {
  return set_size(line.options.thread_stack_bytes, value, "Invalid thread stack size: -Xss");
}

Refusal check_young_size(CommandLine& /*line*/, std::string_view value) {
  size_t ignored = 0;
  return set_size(ignored, value, "Invalid initial young generation size: -Xmn");
}

Refusal set_code_cache_size(CommandLine& line, std::string_view value) {
  return parse_hotspot_flag(line, fmt::format("ReservedCodeCacheSize={}", value));
}

Refusal select_jit(CommandLine& line, std::string_view sub_options) {
  line.options.jit.enabled = true;
  return parse_jit_options(line, sub_options);
}

Refusal select_profile(CommandLine& line, std::string_view value) {
  inspect::ProfileRequest& profile = line.profile ? *line.profile : line.profile.emplace();
  if (!value.empty() && !value.starts_with(':')) return fmt::format("Unrecognized option: -Xprof{}", value);
  const Refusal mistake = profile.set_all(value.empty() ? "text" : value.substr(1));
  return mistake ? Refusal(fmt::format("Invalid -Xprof{}: {}.", value, *mistake)) : std::nullopt;
}

Refusal ignore_illegal_access(CommandLine& line, std::string_view value) {
  line.warn(fmt::format("Ignoring option --illegal-access={}; support was removed in 17.0", value));
  return {};
}

Refusal set_finalization(CommandLine& line, std::string_view value) {
  if (value != "enabled" && value != "disabled")
    return fmt::format("Invalid finalization value '{}', must be 'disabled' or 'enabled'.", value);
  line.options.finalization = value == "enabled";
  return {};
}

Refusal set_unsafe_access(CommandLine& line, std::string_view value) {
  if (!is_listed(value, " allow warn debug deny "))
    return fmt::format("Value specified to --sun-misc-unsafe-memory-access not recognized: '{}'", value);
  line.options.set_property("sun.misc.unsafe.memory.access", value);
  return {};
}

template <bool kIsPath, char kSeparator = '='>
Refusal add_agent(CommandLine& line, std::string_view value) {
  const size_t separator = value.find(kSeparator);
  AgentOption& agent =
      line.options.tools.agents.emplace_back(AgentOption{std::string(value.substr(0, separator)), kIsPath});
  if (separator != std::string_view::npos) agent.arguments = value.substr(separator + 1);
  return {};
}

Refusal add_java_agent(CommandLine& line, std::string_view value) {
  line.options.tools.agents.push_back({.library = "instrument", .arguments = std::string(value)});
  return {};
}

Refusal refuse_late_jdk(CommandLine& /*line*/, std::string_view /*rest*/) {
  return "--jdk must be the first argument";
}

Refusal ignore_value(CommandLine& /*line*/, std::string_view /*value*/) { return {}; }

Refusal refuse_late_comparison(CommandLine& /*line*/, std::string_view /*rest*/) {
  return "--compare must be the first argument";
}

struct ValueOption {
  std::string_view prefix;
  Refusal (*apply)(CommandLine& line, std::string_view value);
  int first_java = kOldestJava;
};

constexpr ValueOption kValueOptions[] = {
    {"-D", define_property},
    {"-XX:", parse_hotspot_flag},
    {"-Xjit:", select_jit},
    {"-Xtrace:", parse_trace_options},
    {"-Xprof", select_profile},
    {"--compare", refuse_late_comparison},
    {"--jdk=", refuse_late_jdk},
    {"-agentlib:", add_agent<false>},
    {"-agentpath:", add_agent<true>},
    {"-Xrun", add_agent<false, ':'>},
    {"-javaagent:", add_java_agent},
    {"-Xmx", set_max_heap},
    {"-Xms", set_initial_heap},
    {"-Xmn", check_young_size},
    {"-Xss", set_stack_size},
    {"-Xmaxjitcodesize", set_code_cache_size},
    {"-verbose:", parse_verbose},
    {"-Xlog:", parse_log_option},
    {"-Xloggc:", log_collections_to_file},
    {"-Xminf", ignore_value},
    {"-Xmaxf", ignore_value},
    {"-Xbootclasspath/a:", append_to_boot_class_path},
    {"--illegal-access=", ignore_illegal_access},
    {"--finalization=", set_finalization, 21},
    {"--sun-misc-unsafe-memory-access=", set_unsafe_access, 25},
};

Refusal parse_option(CommandLine& line, const std::string_view option) {
  if (option == "-verbose") return parse_verbose(line, "class");
  if (option == "-Xlog") return parse_log_option(line, "");
  std::string_view value = option;
  for (const ValueOption& known : kValueOptions)
    if (java_version >= known.first_java && consume(value, known.prefix)) return known.apply(line, value);
  for (const ModuleOption& known : kModuleOptions)
    if (consume(value, known.prefix)) return set_module_option(line.options, known, value);
  for (const PlainOption& known : kPlainOptions) {
    if (!is_listed(option, known.spellings)) continue;
    known.apply(line.options);
    for (const Shortfall& shortfall : kShortfalls)
      if (is_listed(option, shortfall.spellings)) line.warn(fmt::format("{} {}", option, shortfall.warning));
    return {};
  }
  if (parse_assertion_option(line.options.assertions, option)) return {};
  if (line.ignore_unrecognized) return {};
  line.has_unrecognized = true;
  return fmt::format("Unrecognized option: {}", option);
}

// --- The whole line ---

Refusal check_sizes(Options& chosen) {
  if (chosen.thread_stack_bytes == 0) chosen.thread_stack_bytes = tuning::kThreadStackBytes;
  if (chosen.thread_stack_bytes < kMinStackBytes)
    return fmt::format("The Java thread stack size specified is too small. Specify at least {}k",
                       kMinStackBytes >> 10);
  if (chosen.thread_stack_bytes > kMaxStackBytes)
    return "Invalid thread stack size: the specified size exceeds the maximum of 1g";
  if (std::max(chosen.initial_heap_bytes, chosen.max_heap_bytes) > kMaxHeapBytes)
    return fmt::format("Too large heap: the maximum is {}t", kMaxHeapBytes >> 40);
  if (chosen.max_heap_bytes == 0) return {};
  if (chosen.max_heap_bytes < kMinHeapBytes) return "Too small maximum heap";
  if (chosen.initial_heap_bytes > chosen.max_heap_bytes)
    return "Initial heap size set to a larger value than the maximum heap size";
  return {};
}

// A program in a module of its own would otherwise start without them.
void add_modules_of_agents(Options& to) {
  const ModuleOption& add_modules =
      *std::ranges::find(kModuleOptions, "--add-modules=", &ModuleOption::prefix);
  if (std::ranges::count(to.tools.agents, "instrument", &AgentOption::library) != 0)
    (void)set_module_option(to, add_modules, "java.instrument");
  if (to.tools.starts_management_agent) (void)set_module_option(to, add_modules, "jdk.management.agent");
}

// The launcher adds these to what the user typed.
bool comes_from_launcher(std::string_view option) {
  return option.starts_with("-Djava.class.path") || option.starts_with("-Dsun.java.command") ||
         option.starts_with("-Dsun.java.launcher");
}

Refusal expand_option_files(std::span<const std::string> arguments, std::vector<std::string>& expanded) {
  for (std::string_view argument : arguments) {
    if (!consume(argument, "-XX:VMOptionsFile=")) {
      expanded.emplace_back(argument);
      continue;
    }
    const std::optional<std::string> text = read_file(argument);
    if (!text) return fmt::format("Could not open options file '{}'", argument);
    if (Refusal refusal = split_options(*text, argument, expanded)) return refusal;
  }
  return {};
}

// This flag covers the options before it, too.
bool parse_leniency(CommandLine& line, std::string_view option) {
  if (!is_listed(option, " -XX:+IgnoreUnrecognizedVMOptions -XX:-IgnoreUnrecognizedVMOptions ")) return false;
  line.ignore_unrecognized = option.starts_with("-XX:+");
  return true;
}

}  // namespace

Refusal parse_options(CommandLine& line, std::span<const std::string> arguments) {
  std::vector<std::string> expanded;
  if (Refusal refusal = expand_option_files(arguments, expanded)) return refusal;
  for (const std::string& option : expanded)
    if (!comes_from_launcher(option)) line.options.vm_arguments.push_back(option);
  std::erase_if(expanded, [&](const std::string& option) { return parse_leniency(line, option); });
  for (const std::string& option : expanded)
    if (Refusal refusal = parse_option(line, option)) return refusal;
  if (Refusal refusal = finish_hotspot_flags(line)) return refusal;
  add_modules_of_agents(line.options);
  return check_sizes(line.options);
}

Refusal split_options(std::string_view text, std::string_view origin, std::vector<std::string>& arguments) {
  bool in_option = false;
  char quote = 0;
  for (const char c : text) {
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      in_option = false;
      continue;
    }
    if (!std::exchange(in_option, true)) arguments.emplace_back();
    if (c == quote) {
      quote = 0;
    } else if (!quote && (c == '\'' || c == '"')) {
      quote = c;
    } else {
      arguments.back() += c;
    }
  }
  if (quote) return fmt::format("Unmatched quote in {}", origin);
  return {};
}

}  // namespace tamp
