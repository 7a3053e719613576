// What tamp prints when it, or native code that it has called, crashes.
#pragma once

namespace tamp {

// Takes the fatal signals that the process has no handler for. The JIT puts its own handler on top, so this
// comes first. `abort_hook`, unless it is null, runs after the report.
void install_crash_report(void (*abort_hook)());

}  // namespace tamp
