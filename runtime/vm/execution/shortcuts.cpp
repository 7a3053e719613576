#include "runtime/vm/execution/shortcuts.h"

#include <alloca.h>

#include <algorithm>

namespace tamp {

ShortcutResult run_long_shortcut(Thread& thread, const Method& method, const Slot* arguments) {
  // In this frame they are roots, wherever the caller had them.
  auto* copies = static_cast<Slot*>(alloca(method.argument_slots * sizeof(Slot)));
  std::copy_n(arguments, method.argument_slots, copies);
  ShortcutResult result;
  if (thread.long_shortcut == LongShortcut::WantsSafepoints) {
    thread.long_shortcut = LongShortcut::HasSafepoints;
    result = method.shortcut(copies);
    // Java code that makes an OutOfMemoryError passes its arguments there too.
    if (arguments == thread.arguments) std::copy_n(copies, method.argument_slots, thread.arguments);
  } else {
    const OutsideJava outside(thread);
    thread.long_shortcut = LongShortcut::Running;
    result = method.shortcut(copies);
  }
  thread.long_shortcut = LongShortcut::None;
  return result;
}

}  // namespace tamp
