// Where the natives of the class library need runtime/tooling, which fills this in before the VM starts.
#pragma once

#include "runtime/classlib/binding.h"

namespace tamp {

struct ToolHooks {
  Bindings bindings;
  // On the signal dispatcher's thread. The first says whether SIGQUIT was a tool's request to attach, and the
  // second runs outside Java, at the start and then several times a second.
  bool (*take_quit_signal)(Thread& thread) = nullptr;
  void (*now_and_then)() = nullptr;
};
inline ToolHooks tool_hooks;

}  // namespace tamp
