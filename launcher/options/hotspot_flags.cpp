#include "launcher/options/hotspot_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "launcher/options/compile_commands.h"
#include "launcher/options/log_options.h"
#include "launcher/options/option_text.h"
#include "launcher/options/tuning_flags.h"
#include "launcher/options/unmet_flags.h"

namespace tamp {
namespace {

// --- Flags that are on or off ---

struct Switch {
  std::string_view name;
  void (*apply)(CommandLine& line, bool on);
};

template <Optimization optimization>
void allow(CommandLine& line, bool on) {
  if (!on) line.options.jit.disabled.add(optimization);
}

template <CrashOptions::Stream stream>
void report_crashes_to(CommandLine& line, bool on) {
  if (on || line.crash.only_stream == stream)
    line.crash.only_stream = on ? stream : CrashOptions::Stream::Unset;
}

void print_assembly(CommandLine& line, bool on) {
  if (on) line.options.jit.disassemble.emplace_back("*");
}

void use_interpreter(CommandLine& line, bool on) {
  if (!on) line.options.jit.count = 0;
}

constexpr Switch kSwitches[] = {
    {"BytecodeVerificationRemote", [](CommandLine& line, bool on) { line.options.verify = on; }},
    {"ClassUnloading", [](CommandLine& line, bool on) { line.options.unload_classes = on; }},
    {"CrashOnOutOfMemoryError", [](CommandLine& line, bool on) { line.options.out_of_memory.crashes = on; }},
    {"CreateCoredumpOnCrash", [](CommandLine& line, bool on) { line.crash.dumps_core = on; }},
    {"DisableAttachMechanism", [](CommandLine& line, bool on) { line.options.tools.allows_attaching = !on; }},
    {"DisableExplicitGC", [](CommandLine& line, bool on) { line.options.explicit_gc = !on; }},
    {"DoEscapeAnalysis", allow<Optimization::EscapeAnalysis>},
    {"DumpPerfMapAtExit", [](CommandLine& line, bool on) { line.options.jit.perf_map = on; }},
    {"EnableDynamicAgentLoading",
     [](CommandLine& line, bool on) { line.options.tools.allows_later_agents = on; }},
    {"ErrorFileToStderr", report_crashes_to<CrashOptions::Stream::Stderr>},
    {"ErrorFileToStdout", report_crashes_to<CrashOptions::Stream::Stdout>},
    {"ExitOnOutOfMemoryError", [](CommandLine& line, bool on) { line.options.out_of_memory.exits = on; }},
    {"HeapDumpOnOutOfMemoryError",
     [](CommandLine& line, bool on) { line.options.tools.dumps_heap_when_full = on; }},
    {"Inline", allow<Optimization::Inlining>},
    {"ManagementServer", [](CommandLine& line, bool on) { line.options.tools.starts_management_agent = on; }},
    {"MaxFDLimit", [](CommandLine& line, bool on) { line.options.raise_open_file_limit = on; }},
    {"PerfDisableSharedMem", [](CommandLine& line, bool on) { line.options.tools.shares_counters &= !on; }},
    {"PrintAssembly", print_assembly},
    {"PrintCompilation", [](CommandLine& line, bool on) { line.options.jit.verbose = on; }},
    {"PrintGC", [](CommandLine& line, bool on) { line.pending.prints_gc = on; }},
    {"PrintGCDetails", [](CommandLine& line, bool on) { line.pending.prints_gc_details = on; }},
    {"PrintInlining", [](CommandLine& line, bool on) { line.options.jit.log_inlining = on; }},
    {"PrintWarnings", [](CommandLine& line, bool on) { line.pending.prints_warnings = on; }},
    {"ReduceSignalUsage", [](CommandLine& line, bool on) { line.options.handle_signals = !on; }},
    {"ShowCodeDetailsInExceptionMessages",
     [](CommandLine& line, bool on) { line.options.helpful_null_pointer_messages = on; }},
    {"StartAttachListener", [](CommandLine& line, bool on) { line.options.tools.listens_from_start = on; }},
    {"SuppressFatalErrorMessage", [](CommandLine& line, bool on) { line.crash.is_silent = on; }},
    {"UseCompiler", [](CommandLine& line, bool on) { line.options.jit.enabled &= on; }},
    {"UseCompressedOops", [](CommandLine& line, bool on) { line.options.allow_narrow_references = on; }},
    {"UseContainerSupport", [](CommandLine& line, bool on) { line.options.respect_container_limits = on; }},
    {"UseInterpreter", use_interpreter},
    {"UseOnStackReplacement", allow<Optimization::Osr>},
    {"UsePerfData", [](CommandLine& line, bool on) { line.options.tools.shares_counters = on; }},
};

// --- Flags that take a number ---

constexpr double kMaxInt = 0x7fffffff, kMaxBytes = 0x1p62, kAnySize = 0x1p64;

struct Setting {
  std::string_view name;
  void (*apply)(CommandLine& line, double value);
  double maximum = kMaxBytes;
  double minimum = 0;
};

void set_number_property(CommandLine& line, std::string_view name, double value) {
  line.options.set_property(name, std::to_string(static_cast<size_t>(value)));
}

// To HotSpot a threshold of 0 means "never", where -Xjit:count=0 means "at once".
void set_compile_threshold(CommandLine& line, double calls) {
  line.options.jit.enabled &= calls != 0;
  if (calls != 0) line.options.jit.count = static_cast<int>(calls);
}

void scale_compile_threshold(CommandLine& line, double factor) {
  line.options.jit.enabled &= factor != 0;
  line.pending.threshold_factor = factor;
}

constexpr Setting kSettings[] = {
    {"ActiveProcessorCount",
     [](CommandLine& line, double count) { line.options.processor_count = std::max(count, 0.0); }, kMaxInt,
     -1},
    {"AutoBoxCacheMax",
     [](CommandLine& line, double high) {
       set_number_property(line, "java.lang.Integer.IntegerCache.high", high);
     },
     kMaxInt},
    {"CompileThreshold", set_compile_threshold, kMaxInt},
    {"CompileThresholdScaling", scale_compile_threshold},
    {"ErgoHeapSizeLimit",
     [](CommandLine& line, double bytes) { line.options.max_default_heap_bytes = bytes; }},
    {"HeapDumpGzipLevel",
     [](CommandLine& line, double level) { line.options.tools.heap_dump_compression = level; }, 9},
    {"InitialHeapSize", [](CommandLine& line, double bytes) { line.options.initial_heap_bytes = bytes; }},
    {"InitialRAMFraction", [](CommandLine& line, double parts) { line.initial_heap_percent = 100 / parts; },
     kMaxInt, 1},
    {"InitialRAMPercentage", [](CommandLine& line, double percent) { line.initial_heap_percent = percent; },
     100},
    {"MaxDirectMemorySize",
     [](CommandLine& line, double bytes) {
       set_number_property(line, "sun.nio.MaxDirectMemorySize", bytes);
     }},
    {"MaxHeapSize", [](CommandLine& line, double bytes) { line.options.max_heap_bytes = bytes; }, kMaxBytes,
     1},
    {"MaxJavaStackTraceDepth",
     [](CommandLine& line, double depth) { line.options.max_stack_trace_depth = depth; }, kMaxInt},
    {"MaxMetaspaceSize",
     [](CommandLine& line, double bytes) { line.options.max_metadata_bytes = std::min(bytes, kMaxBytes); },
     kAnySize},
    {"MaxRAM", [](CommandLine& line, double bytes) { line.options.available_memory_bytes = bytes; }},
    {"MaxRAMFraction", [](CommandLine& line, double parts) { line.options.max_heap_percent = 100 / parts; },
     kMaxInt, 1},
    {"MaxRAMPercentage", [](CommandLine& line, double percent) { line.options.max_heap_percent = percent; },
     100},
    {"MinRAMFraction", [](CommandLine& line, double parts) { line.options.small_heap_percent = 100 / parts; },
     kMaxInt, 1},
    {"MinRAMPercentage", [](CommandLine& line, double percent) { line.options.small_heap_percent = percent; },
     100},
    {"ReservedCodeCacheSize",
     [](CommandLine& line, double bytes) { line.options.jit.code_cache_bytes = bytes; }, 0x1p31},
    {"SoftRefLRUPolicyMSPerMB",
     [](CommandLine& line, double millis) { line.options.soft_reference_millis_per_megabyte = millis; },
     kMaxInt},
    {"ThreadStackSize",
     [](CommandLine& line, double kilobytes) { line.options.thread_stack_bytes = kilobytes * 1024; },
     kMaxInt},
    {"TieredStopAtLevel",
     [](CommandLine& line, double level) {
       line.options.jit.enabled &= level != 0;
       line.options.jit.optimizes = level == 4;
     },
     4},
};

// --- Flags that take a text ---

struct TextSetting {
  std::string_view name;
  void (*apply)(CommandLine& line, std::string_view text);
};

void read_compile_commands(CommandLine& line, std::string_view path) {
  const std::optional<std::string> commands = read_file(path);
  if (!commands) line.notices.push_back(fmt::format("Could not open CompileCommandFile '{}'", path));
  parse_compile_commands(line, commands.value_or(""));
}

constexpr TextSetting kTextSettings[] = {
    {"CompileCommand", parse_compile_commands},
    {"CompileCommandFile", read_compile_commands},
    {"CompileOnly", parse_compile_only},
    {"ErrorFile", [](CommandLine& line, std::string_view path) { line.crash.file = with_process_id(path); }},
    {"HeapDumpPath",
     [](CommandLine& line, std::string_view path) { line.options.tools.heap_dump_path = path; }},
    {"OnError", [](CommandLine& line, std::string_view text) { line.crash.commands.add(text); }},
    {"OnOutOfMemoryError",
     [](CommandLine& line, std::string_view text) { line.options.out_of_memory.commands.add(text); }},
};

// --- The others ---

// Switching one of these on asks for a service without which the run is pointless. The docs name each.
constexpr std::string_view kUnsupportedFlags =
    " DumpSharedSpaces EnableJVMCI Flags StartFlightRecording UseJVMCICompiler WhiteBoxAPI ";

// HotSpot 17 has removed these, but still passes over them in any form.
constexpr std::string_view kObsoleteFlags =
    " AssertOnSuspendWaitFailure SuspendRetryCount SuspendRetryDelay TraceSuspendWaitFailures ";

std::string_view current_name(std::string_view name) {
  if (name == "CreateMinidumpOnCrash") return "CreateCoredumpOnCrash";
  return name == "DefaultMaxRAMFraction" ? "MaxRAMFraction" : name;
}

// `spelling` is "+Name", "-Name" or "Name=".
const UnmetFlags* find_unmet(const std::string& spelling) {
  for (const UnmetFlags& group : kUnmetFlags)
    if (is_listed(spelling, group.flags)) return &group;
  return nullptr;
}

bool is_switch(std::string_view name) {
  return find_named(kSwitches, name) || is_listed(name, kTuningSwitches) ||
         find_unmet(fmt::format("+{}", name)) || find_unmet(fmt::format("-{}", name));
}

bool is_setting(std::string_view name) {
  return find_named(kSettings, name) || find_named(kTextSettings, name) || is_listed(name, kTuningSettings) ||
         find_unmet(fmt::format("{}=", name));
}

// The warning waits until the end, since a later option may take the promise back.
void note_promise(CommandLine& line, std::string_view name, std::string_view as_typed,
                  const UnmetFlags* unmet) {
  line.pending.unmet.erase(std::string(name));
  if (unmet)
    line.pending.unmet.emplace(name, fmt::format("-XX:{} has no effect: {}", as_typed, unmet->reason));
}

Refusal apply_setting(CommandLine& line, const Setting& setting, std::string_view text) {
  std::optional<double> value = parse_size(text);
  if (!value) value = parse_int(text);
  if (!value && (setting.name.ends_with("Percentage") || setting.name.ends_with("Scaling")))
    value = parse_real(text);
  const bool is_in_range = value && *value >= setting.minimum && *value <= setting.maximum;
  if (!is_in_range) return fmt::format("Improperly specified VM option '{}={}'", setting.name, text);
  setting.apply(line, *value);
  return {};
}

Refusal refuse_unknown(const CommandLine& line, std::string_view text) {
  if (line.ignore_unrecognized) return {};
  return fmt::format("Unrecognized VM option '{}'", text);
}

Refusal refuse_unsupported(std::string_view name) {
  return fmt::format("Unsupported VM option '{}': tamp does not have this service", name);
}

// `text` is "+Name" or "-Name".
Refusal parse_switch(CommandLine& line, std::string_view text) {
  const bool on = text.starts_with('+');
  const std::string_view name = current_name(text.substr(1));
  if (const Switch* flag = find_named(kSwitches, name)) flag->apply(line, on);
  note_promise(line, name, text, find_unmet(std::string(text)));
  if (is_switch(name) || is_listed(name, kObsoleteFlags)) return {};
  if (is_listed(name, kUnsupportedFlags)) return on ? refuse_unsupported(name) : Refusal();
  if (is_setting(name)) return fmt::format("Unexpected +/- setting in VM option '{}'", name);
  return refuse_unknown(line, name);
}

// `text` is "Name=value" or "Name:=value".
Refusal parse_setting(CommandLine& line, std::string_view text) {
  std::string_view value = text;
  const std::string_view as_typed = take_until(value, "=:"), name = current_name(as_typed);
  if (text.substr(as_typed.size()).starts_with(":=")) value.remove_prefix(1);
  if (is_listed(name, kObsoleteFlags)) return {};
  if (is_listed(name, kUnsupportedFlags)) return refuse_unsupported(name);
  if (!is_setting(name))
    return is_switch(name) ? fmt::format("Missing +/- setting for VM option '{}'", text)
                           : refuse_unknown(line, text);
  if (as_typed == text) return fmt::format("Improperly specified VM option '{}'", text);

  if (const Setting* setting = find_named(kSettings, name)) return apply_setting(line, *setting, value);
  if (const TextSetting* setting = find_named(kTextSettings, name)) setting->apply(line, value);
  const bool is_off = value.empty() || is_listed(value, " 0 off ");
  note_promise(line, name, text, is_off ? nullptr : find_unmet(fmt::format("{}=", name)));
  return {};
}

}  // namespace

Refusal parse_hotspot_flag(CommandLine& line, std::string_view text) {
  return text.starts_with('+') || text.starts_with('-') ? parse_switch(line, text)
                                                        : parse_setting(line, text);
}

Refusal finish_hotspot_flags(CommandLine& line) {
  const PendingFlags& pending = line.pending;
  int& count = line.options.jit.count;
  if (pending.threshold_factor != 0)
    count = static_cast<int>(std::min(std::ceil(count * pending.threshold_factor), kMaxInt));
  for (const auto& [name, warning] : pending.unmet) line.warn(warning);
  if (!pending.prints_warnings) line.warnings.clear();
  const bool logs_to_stdout = (pending.prints_gc || pending.prints_gc_details) && !pending.has_gc_log_file;
  return logs_to_stdout ? parse_verbose(line, "gc") : Refusal();
}

}  // namespace tamp
