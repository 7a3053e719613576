// Turns the options that reach JNI_CreateJavaVM into `Options`. It prints nothing and starts nothing.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "launcher/crash_report.h"
#include "runtime/base/event_log.h"
#include "runtime/base/options.h"
#include "runtime/inspect/request.h"

namespace tamp {

// Why the VM will not start, in words for the user; nothing if all is well.
using Refusal = std::optional<std::string>;

// The flags whose effect depends on options that may follow them.
struct PendingFlags {
  bool prints_gc = false, prints_gc_details = false;
  bool has_gc_log_file = false;  // from -Xloggc, which takes the output of those two
  bool prints_warnings = true;
  double threshold_factor = 1;
  std::map<std::string, std::string> unmet;  // by its name, the warning for each flag that has no effect
};

struct CommandLine {
  Options& options;
  bool ignore_unrecognized = false;       // pass over unknown options; unsupported ones are still refused
  bool has_unrecognized = false;          // such an option is why the line was refused
  bool echo_compile_commands = true;      // until -XX:CompileCommand=quiet
  std::vector<std::string> notices;       // lines for stderr
  std::vector<std::string> warnings;      // the same, but -XX:-PrintWarnings drops them
  std::vector<std::string> jit_patterns;  // those given with -Xjit, which are meant to match something
  std::vector<LogOutput> logs = {{.name = std::string(LogOutput::kStdout)}};
  std::optional<inspect::ProfileRequest> profile;
  CrashOptions crash;
  double initial_heap_percent = 0;  // of the memory available; it counts only without -Xms
  PendingFlags pending;

  void warn(std::string_view message) { warnings.push_back("tamp: warning: " + std::string(message)); }
};

// A later option overrides an earlier one.
[[nodiscard]] Refusal parse_options(CommandLine& line, std::span<const std::string> arguments);

// Appends the options in a text such as JAVA_TOOL_OPTIONS, where quotes keep spaces. `origin` names it.
[[nodiscard]] Refusal split_options(std::string_view text, std::string_view origin,
                                    std::vector<std::string>& arguments);

}  // namespace tamp
