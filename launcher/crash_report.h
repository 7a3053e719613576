// What tamp prints and runs when it, or native code that it has called, crashes.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/base/system/shell_commands.h"

namespace tamp {

struct CrashOptions {
  enum class Stream : uint8_t { Unset, Stdout, Stderr };

  std::string file;                    // gets the report too, besides stderr; empty for none
  Stream only_stream = Stream::Unset;  // if set, the report goes there and to no file
  ShellCommands commands;              // they run after the report
  bool is_silent = false;              // no report and no commands
  bool dumps_core = true;              // if the system allows it; otherwise the exit code is 1
};

// Takes the fatal signals that the process has no handler for. The JIT puts its own handler on top, so this
// comes first. `chosen` must last. `abort_hook`, unless it is null, runs last.
void install_crash_report(const CrashOptions& chosen, void (*abort_hook)());

}  // namespace tamp
