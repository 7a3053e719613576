#include "runtime/tooling/tooling.h"

#include <unistd.h>
#include "runtime/classlib/boot/boot.h"
#include "runtime/classlib/internal/counter_file.h"
#include "runtime/classlib/lang/stack_trace.h"
#include "runtime/classlib/tool_hooks.h"
#include "runtime/tooling/agents.h"
#include "runtime/tooling/attach/listener.h"
#include "runtime/tooling/attach/vm_commands.h"
#include "runtime/tooling/counters.h"
#include "runtime/tooling/diagnostic_beans.h"
#include "runtime/tooling/heap_dump.h"
#include "runtime/tooling/jvmti/events.h"
#include "runtime/tooling/library_calls.h"
#include "runtime/vm/execution/out_of_memory.h"

namespace tamp {
namespace {

bool take_quit_signal(Thread& thread) {
  if (!options.tools.allows_attaching || !is_asked_to_listen()) {
    jvmti::announce_data_dump_request(thread);
    return false;
  }
  constexpr int kPauseMicros = 1000;
  while (jvmti::phase != JVMTI_PHASE_LIVE && jvmti::phase != JVMTI_PHASE_DEAD) {
    const OutsideJava outside(thread);
    usleep(kPauseMicros);
  }
  if (jvmti::phase == JVMTI_PHASE_LIVE) start_listening(thread);
  return true;
}

}  // namespace

void prepare_tools() {
  tool_hooks = {.bindings = kDiagnosticBeanBindings, .take_quit_signal = take_quit_signal};
  dump_full_heap = dump_full_heap_if_wanted;
  add_commands(kVmCommands);
  load_agents();
  jvmti::phase = JVMTI_PHASE_PRIMORDIAL;
  remove_attach_socket();
  counter_file::create();
  if (options.tools.shares_counters) tool_hooks.now_and_then = refresh_counters;
}

void start_tools_with_modules(Thread& thread) { jvmti::announce_vm_start(thread); }

void start_tools(Thread& thread) {
  // Under -Xrs no signal would reach the VM.
  const ToolOptions& chosen = options.tools;
  if (chosen.allows_attaching && (chosen.listens_from_start || !options.handle_signals))
    start_listening(thread);
  jvmti::announce_vm_init(thread);
  if (chosen.starts_management_agent && !call_management_agent(thread, "startAgent").ok())
    fail_to_start(describe_throwable(*thread.take_exception()));
}

void stop_tools(Thread& thread) {
  {
    const InsideJava inside(thread);
    jvmti::announce_vm_death(thread);
  }
  unload_agents();
  remove_attach_socket();
  counter_file::remove();
}

}  // namespace tamp
