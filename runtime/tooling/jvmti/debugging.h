// Turns what the interpreter shows the debugger into JVMTI's events, and carries out agents' requests.
#pragma once

namespace tamp::jvmti {

// Call it before the VM starts.
void prepare_for_debugging();

}  // namespace tamp::jvmti
