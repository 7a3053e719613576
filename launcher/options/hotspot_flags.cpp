#include "launcher/options/hotspot_flags.h"

#include <fmt/core.h>

#include "launcher/options/compile_commands.h"
#include "launcher/options/ignored_flags.h"
#include "launcher/options/log_options.h"
#include "launcher/options/option_text.h"

namespace tamp {
namespace {

struct Switch {
  std::string_view name;
  void (*apply)(Options& to, bool on);
};

template <Optimization optimization>
void allow(Options& to, bool on) {
  if (!on) to.jit.disabled.add(optimization);
}

constexpr Switch kSwitches[] = {
    {"BytecodeVerificationRemote", [](Options& to, bool on) { to.verify = on; }},
    {"ClassUnloading", [](Options& to, bool on) { to.unload_classes = on; }},
    {"CrashOnOutOfMemoryError", [](Options& to, bool on) { to.out_of_memory.crashes = on; }},
    {"DisableExplicitGC", [](Options& to, bool on) { to.explicit_gc = !on; }},
    {"ExitOnOutOfMemoryError", [](Options& to, bool on) { to.out_of_memory.exits = on; }},
    {"Inline", allow<Optimization::Inlining>},
    {"MaxFDLimit", [](Options& to, bool on) { to.raise_open_file_limit = on; }},
    {"PrintCompilation", [](Options& to, bool on) { to.jit.verbose = on; }},
    {"PrintInlining", [](Options& to, bool on) { to.jit.log_inlining = on; }},
    {"ReduceSignalUsage", [](Options& to, bool on) { to.handle_signals = !on; }},
    {"ShowCodeDetailsInExceptionMessages",
     [](Options& to, bool on) { to.helpful_null_pointer_messages = on; }},
    {"UseCompiler", [](Options& to, bool on) { to.jit.enabled &= on; }},
    {"UseOnStackReplacement", allow<Optimization::Osr>},
};

constexpr double kMaxInt = 0x7fffffff, kMaxBytes = 0x1p62;

// All of these are numbers.
struct Setting {
  std::string_view name;
  void (*apply)(Options& to, double value);
  double maximum = kMaxBytes;
  double minimum = 0;
};

void set_number_property(Options& to, std::string_view name, double value) {
  to.set_property(name, std::to_string(static_cast<size_t>(value)));
}

constexpr Setting kSettings[] = {
    {"ActiveProcessorCount", [](Options& to, double count) { to.processor_count = std::max(count, 0.0); },
     kMaxInt, -1},
    {"AutoBoxCacheMax",
     [](Options& to, double high) { set_number_property(to, "java.lang.Integer.IntegerCache.high", high); },
     kMaxInt},
    {"InitialHeapSize", [](Options& to, double bytes) { to.initial_heap_bytes = bytes; }},
    {"MaxDirectMemorySize",
     [](Options& to, double bytes) { set_number_property(to, "sun.nio.MaxDirectMemorySize", bytes); }},
    {"MaxHeapSize", [](Options& to, double bytes) { to.max_heap_bytes = bytes; }, kMaxBytes, 1},
    {"MaxJavaStackTraceDepth", [](Options& to, double depth) { to.max_stack_trace_depth = depth; }, kMaxInt},
    {"MaxRAM", [](Options& to, double bytes) { to.available_memory_bytes = bytes; }},
    {"MaxRAMFraction", [](Options& to, double parts) { to.max_heap_percent = 100 / parts; }, kMaxInt, 1},
    {"MaxRAMPercentage", [](Options& to, double percent) { to.max_heap_percent = percent; }, 100},
    {"ReservedCodeCacheSize", [](Options& to, double bytes) { to.jit.code_cache_bytes = bytes; }, 0x1p31},
    {"ThreadStackSize", [](Options& to, double kilobytes) { to.thread_stack_bytes = kilobytes * 1024; },
     kMaxInt},
    {"TieredStopAtLevel", [](Options& to, double level) { to.jit.enabled &= level != 0; }, 4},
};

// Switching one of these on asks for a service that tamp lacks.
constexpr std::string_view kUnsupportedFlags =
    " AllowRedefinitionToAddDeleteMethods DumpLoadedClassList DumpSharedSpaces EnableJVMCI Flags "
    "ManagementServer StartFlightRecording UseJVMCICompiler WhiteBoxAPI ";

bool is_switch(std::string_view name) {
  return find_named(kSwitches, name) || is_listed(name, kIgnoredSwitches);
}
bool is_setting(std::string_view name) {
  return find_named(kSettings, name) || is_listed(name, kIgnoredSettings);
}

Refusal apply_setting(Options& to, const Setting& setting, std::string_view text) {
  std::optional<double> value = parse_size(text);
  if (!value) value = parse_int(text);
  if (!value && setting.name.ends_with("Percentage")) value = parse_real(text);
  const bool is_in_range = value && *value >= setting.minimum && *value <= setting.maximum;
  if (!is_in_range) return fmt::format("Improperly specified VM option '{}={}'", setting.name, text);
  setting.apply(to, *value);
  return {};
}

Refusal read_compile_commands(CommandLine& line, std::string_view path) {
  const std::optional<std::string> commands = read_file(path);
  if (!commands) line.notices.push_back(fmt::format("Could not open CompileCommandFile '{}'", path));
  parse_compile_commands(line, commands.value_or(""));
  return {};
}

Refusal refuse_unknown(const CommandLine& line, std::string_view text) {
  if (line.ignore_unrecognized) return {};
  return fmt::format("Unrecognized VM option '{}'", text);
}

Refusal refuse_unsupported(std::string_view name) {
  return fmt::format("Unsupported VM option '{}': tamp does not have this service", name);
}

Refusal parse_switch(CommandLine& line, std::string_view name, bool on) {
  if (is_listed(name, " PrintGC PrintGCDetails ")) return on ? parse_verbose(line, "gc") : Refusal();
  if (const Switch* flag = find_named(kSwitches, name)) flag->apply(line.options, on);
  if (is_switch(name)) return {};
  if (is_listed(name, kUnsupportedFlags)) return on ? refuse_unsupported(name) : Refusal();
  if (is_setting(name)) return fmt::format("Unexpected +/- setting in VM option '{}'", name);
  return refuse_unknown(line, name);
}

Refusal parse_setting(CommandLine& line, std::string_view text) {
  std::string_view value = text;
  const std::string_view name = take_until(value, "=:");
  if (name == "CompileCommand") {
    parse_compile_commands(line, value);
    return {};
  }
  if (name == "CompileCommandFile") return read_compile_commands(line, value);
  if (const Setting* setting = find_named(kSettings, name))
    return apply_setting(line.options, *setting, value);
  if (is_setting(name))
    return name == text ? fmt::format("Improperly specified VM option '{}'", text) : Refusal();
  if (is_listed(name, kUnsupportedFlags)) return refuse_unsupported(name);
  if (is_switch(name)) return fmt::format("Missing +/- setting for VM option '{}'", text);
  return refuse_unknown(line, text);
}

}  // namespace

Refusal parse_hotspot_flag(CommandLine& line, std::string_view text) {
  if (consume(text, "+")) return parse_switch(line, text, true);
  if (consume(text, "-")) return parse_switch(line, text, false);
  return parse_setting(line, text);
}

}  // namespace tamp
