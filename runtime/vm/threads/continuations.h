// Code that can leave its system thread in mid-call and go on later on another, as a virtual thread does.
//
// A continuation is a Thread of its own, with its own two stacks and its own locks, so no frame notices the
// move. While it is *mounted*, the Thread that has resumed it is outside Java, and lends it its allocation
// buffer and its system thread.
#pragma once

#include <functional>
#include <optional>

#include "runtime/vm/threads/thread.h"

namespace tamp {

// Why a continuation cannot leave its system thread, in the numbers of jdk.internal.vm.Continuation.
enum class Pinned : uint8_t { No = 0, InCriticalSection = 2, ByNativeFrame = 3, ByMonitor = 4 };

struct Continuation {
  using Body = void (*)(Continuation&);

  Thread thread;
  Body body = nullptr;
  Object* argument = nullptr;  // its first resumer sets it, and keeps it alive
  bool is_virtual_thread = false;
  Object* virtual_thread = nullptr;  // for tools, while its task runs
  bool has_ended = false;
  int critical_sections = 0;

  Thread* resumer = nullptr;      // null unless it is mounted
  void* stack_pointer = nullptr;  // its own while it is unmounted, and otherwise its resumer's
  std::optional<size_t> index_in_all, index_in_recent;
};

// Null if there is no memory.
Continuation* create_continuation(Thread& creator, Continuation::Body body);
// Runs it until it yields or ends. An exception that has ended it is then pending in the resumer.
void resume(Thread& resumer, Continuation& continuation);
// It has ended. The platform thread keeps one for its next, so that short tasks take no lock of the VM.
void retire(Thread& resumer, Continuation& continuation);
void free_spare_continuation(Thread& platform);

// At a safepoint of all threads: visits each platform thread and each continuation.
void for_each_stopped_stack(const std::function<void(Thread&)>& visit);

// These two are for the continuation's own thread. Its stack is walkable.
Pinned why_pinned(const Thread& thread);
void yield_to_resumer(Thread& thread, CallerHolds holds);

// The end of the continuation's machine stack if that holds `address`, and otherwise null.
const void* stack_end_around(const Continuation& continuation, const void* address);

}  // namespace tamp
