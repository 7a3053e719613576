// Turns the options that reach JNI_CreateJavaVM into `Options`. It prints nothing and starts nothing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/event_log.h"
#include "runtime/base/options.h"
#include "runtime/inspect/recorder.h"

namespace tamp {

// Why the VM will not start, in words for the user; nothing if all is well.
using Refusal = std::optional<std::string>;

struct CommandLine {
  Options& options;
  bool ignore_unrecognized = false;       // pass over unknown options; unsupported ones are still refused
  bool has_unrecognized = false;          // such an option is why the line was refused
  bool echo_compile_commands = true;      // until -XX:CompileCommand=quiet
  std::vector<std::string> notices;       // lines for stderr
  std::vector<std::string> jit_patterns;  // those given with -Xjit, which are meant to match something
  std::vector<LogOutput> logs = {{.name = std::string(LogOutput::kStdout)}};
  inspect::RecordingRequest recording;

  void warn(std::string_view message) { notices.push_back("tamp: warning: " + std::string(message)); }
};

// A later option overrides an earlier one.
[[nodiscard]] Refusal parse_options(CommandLine& line, std::span<const std::string> arguments);

// Appends the options in a text such as JAVA_TOOL_OPTIONS, where quotes keep spaces. `origin` names it.
[[nodiscard]] Refusal split_options(std::string_view text, std::string_view origin,
                                    std::vector<std::string>& arguments);

}  // namespace tamp
