// What the command line chose. The launcher fills this in before the VM starts; afterwards it is read-only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/method_pattern.h"
#include "runtime/base/optimizations.h"
#include "runtime/base/system/shell_commands.h"
#include "runtime/base/tuning.h"

namespace tamp {

// -Xjit:stress=NAME makes a rare event common, for tests.
struct StressOptions {
  bool collections = false;
  bool barriers = false;
  bool polls = false;
  bool guards = false;
  bool spills = false;
  bool osr = false;
  bool graph = false;
  bool branches = false;
};

struct JitOptions {
  bool enabled = true;  // false under -Xint
  int count = tuning::kCallsBeforeCompiling;
  bool optimizes = true;   // false under -Xjit:tier=1
  std::optional<int> hot;  // calls or iterations before the optimiser takes over, while the caller waits
  size_t code_cache_bytes = tuning::kCodeCacheBytes;
  int max_vector_bytes = 64;
  bool verbose = false;
  bool log_inlining = false;
  bool log_loops = false;
  bool perf_map = false;
  std::string log_file;  // empty: stderr
  OptimizationSet disabled;
  StressOptions stress;
  std::vector<MethodPattern> limit;  // when not empty, only these are compiled
  std::vector<MethodPattern> exclude;
  std::vector<MethodPattern> disassemble;
  std::vector<MethodPattern> graph;
  std::vector<MethodPattern> always_inline;
  std::vector<MethodPattern> never_inline;
  std::vector<MethodPattern> blackholes;  // empty static methods whose arguments must still be computed

  bool allows(Optimization optimization) const { return !disabled.contains(optimization); }
};

struct TraceOptions {
  std::vector<MethodPattern> frames;
  std::string log_file;  // empty: stderr
};

// -ea, -da, -esa and -dsa. A later rule overrides an earlier one.
struct AssertionOptions {
  struct Rule {
    std::string name;  // with dots; empty for the unnamed package
    bool is_package;   // then it covers the subpackages too
    bool enabled;
  };
  bool user_default = false;
  bool system_default = false;  // for the classes of the boot loader
  std::vector<Rule> rules;
};

// What happens at the first OutOfMemoryError for the heap or for class metadata.
struct OutOfMemoryOptions {
  ShellCommands commands;
  bool crashes = false;
  bool exits = false;
};

struct AgentOption {
  std::string library;  // a name such as "jdwp", or a path
  bool is_path = false;
  std::optional<std::string> arguments;
};

struct ToolOptions {
  std::vector<AgentOption> agents;
  bool allows_attaching = true;
  bool listens_from_start = false;
  std::optional<bool> allows_later_agents;  // if it is not set, Java 21 and later allow them with a warning
  bool shares_counters = true;
  bool starts_management_agent = false;

  // Tools may change these two while the VM runs: see runtime/classlib/management/flags.h.
  bool dumps_heap_when_full = false;
  std::string heap_dump_path;
  int heap_dump_compression = 0;  // gzip's level, or 0
};

struct SystemProperty {
  std::string name;
  std::string value;
};

struct Options {
  JitOptions jit;
  TraceOptions trace;
  AssertionOptions assertions;
  OutOfMemoryOptions out_of_memory;
  ToolOptions tools;
  size_t max_heap_bytes = 0;  // 0: `default_heap_limit`, which the next four steer
  double max_heap_percent = 25;
  std::optional<double> small_heap_percent;
  size_t max_default_heap_bytes = 0;  // 0: no bound
  size_t available_memory_bytes = 0;  // 0: what the machine or its container has
  size_t initial_heap_bytes = 0;
  bool allow_narrow_references = true;
  int64_t soft_reference_millis_per_megabyte = 1000;  // of free heap: how long an unused one is kept
  size_t max_metadata_bytes = SIZE_MAX;
  size_t thread_stack_bytes = tuning::kThreadStackBytes;
  int processor_count = 0;  // 0: as many as the process may use
  bool respect_container_limits = true;
  bool verify = true;  // classes of all loaders but the boot loader
  bool unload_classes = true;
  bool enable_preview = false;
  bool finalization = true;
  bool handle_signals = true;  // false under -Xrs: leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone
  bool explicit_gc = true;     // whether System.gc() collects
  bool raise_open_file_limit = true;
  bool helpful_null_pointer_messages = true;
  int max_stack_trace_depth = 1024;  // 0: no limit
  std::string java_home;

  // From -D and from the options that reach the class library as properties: java.class.path, jdk.module.*,
  // jdk.boot.class.path.append, sun.nio.MaxDirectMemorySize. Each name occurs once, and overrides a default
  // of the VM.
  std::vector<SystemProperty> properties;
  std::vector<std::string> vm_arguments;  // as RuntimeMXBean.getInputArguments gives them

  const std::string* find_property(std::string_view name) const;  // null if it is not set
  void set_property(std::string_view name, std::string_view value);
  void append_to_path(std::string_view property, std::string_view path);
};

extern Options& options;

}  // namespace tamp
