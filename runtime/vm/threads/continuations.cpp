#include "runtime/vm/threads/continuations.h"

#include <new>
#include <vector>

#include "runtime/base/java_version.h"
#include "runtime/base/spin_lock.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/participants.h"
#include "runtime/meta/method.h"
#include "runtime/vm/threads/continuation_stacks.h"
#include "runtime/vm/threads/thread_roots.h"
#include "runtime/vm/threads/threads.h"
#include "runtime/vm/tool_events.h"

// Saves the registers that C++ keeps across a call, and takes those of another stack in their place.
extern "C" void tamp_switch_stack(void** swapped_stack_pointer);
asm(R"(
  .text
  .hidden tamp_switch_stack
  .globl tamp_switch_stack
  .type tamp_switch_stack, @function
tamp_switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov (%rdi), %rax
  mov %rsp, (%rdi)
  mov %rax, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .size tamp_switch_stack, . - tamp_switch_stack
)");

namespace tamp {
namespace {

// What `tamp_switch_stack` finds on a stack that has not run yet.
struct FirstFrame {
  void* registers[6];
  void (*start)();
  void* return_address;  // none, which ends an unwinder's walk
};

template <std::optional<size_t> Continuation::*kIndex>
struct List {
  std::vector<Continuation*> members;

  void add(Continuation& added) {
    added.*kIndex = members.size();
    members.push_back(&added);
  }
  void remove(Continuation& removed) {
    const std::optional<size_t> index = removed.*kIndex;
    if (!index) return;
    (members[*index] = members.back())->*kIndex = index;
    members.pop_back();
    (removed.*kIndex).reset();
  }
};

// All that a continuation names is old unless it has run since the last collection.
struct Registry final : heap::Participant {
  SpinLock lock;  // held only inside Java, so never at a safepoint
  List<&Continuation::index_in_all> all;
  List<&Continuation::index_in_recent> recent;

  void add_roots(RootSet& roots, heap::Reach reach) override {
    for (const Continuation* each : reach == heap::Reach::Young ? recent.members : all.members) {
      add_present_roots(each->thread, roots);
      roots.add_object(each->virtual_thread);
    }
    for (size_t i = recent.members.size(); i-- > 0;) {
      if (recent.members[i]->resumer == nullptr) recent.remove(*recent.members[i]);
    }
  }
};

Registry& registry() {
  static Registry& only = *[] {
    auto* made = new Registry();
    const HeapLock lock;
    heap::add_participant(*made);
    return made;
  }();
  return only;
}

// A safepoint that sees the new `running` no longer waits for `from`, so nothing may change after that.
void hand_over(Thread& from, Thread& to) {
  Thread& platform = *from.platform;
  to.platform = &platform;
  to.java_thread = from.java_thread;
  to.scoped_value_cache = std::exchange(from.scoped_value_cache, nullptr);
  to.buffer = std::exchange(from.buffer, {});
  platform.mutator.buffer = &to.buffer;
  Thread::current_or_null = &to;
  platform.running.store(&to, std::memory_order_release);
  from.leave_java();
}

[[noreturn]] void run_from_start() {
  Thread& thread = Thread::current();
  Continuation& continuation = *thread.continuation;
  for (thread.enter_java();; yield_to_resumer(thread, CallerHolds::Nothing)) {
    continuation.body(continuation);
    continuation.has_ended = true;
  }
}

Continuation* construct() {
  void* place = take_continuation_stacks();
  if (place == nullptr) return nullptr;
  auto* continuation = new (place) Continuation;
  continuation->stack_pointer = new (static_cast<FirstFrame*>(place) - 1) FirstFrame{.start = run_from_start};

  Thread& thread = continuation->thread;
  thread.continuation = continuation;
  thread.bounds = bounds_of_stacks(place);
  thread.stack_limit.store(thread.bounds.machine_limit, std::memory_order_relaxed);
  thread.slot_limit.store(thread.bounds.slot_limit, std::memory_order_relaxed);
  thread.top_frame = new (thread.bounds.slots) Frame();
  thread.runtime_entry = place;
  const SpinLock::Guard guard(registry().lock);
  registry().all.add(*continuation);
  registry().recent.add(*continuation);
  return continuation;
}

void destroy(Continuation& continuation) {
  {
    const SpinLock::Guard guard(registry().lock);
    registry().all.remove(continuation);
    registry().recent.remove(continuation);
  }
  continuation.thread.locks.free();
  continuation.~Continuation();
  give_back_continuation_stacks(&continuation);
}

}  // namespace

Continuation* create_continuation(Thread& creator, Continuation::Body body) {
  Continuation* spare = std::exchange(creator.platform->spare_continuation, nullptr);
  Continuation* continuation = spare != nullptr ? spare : construct();
  if (continuation == nullptr) return nullptr;
  continuation->body = body;
  continuation->has_ended = false;
  return continuation;
}

void resume(Thread& resumer, Continuation& continuation) {
  if (!continuation.index_in_recent) {
    const SpinLock::Guard guard(registry().lock);
    registry().recent.add(continuation);
  }
  continuation.resumer = &resumer;
  hand_over(resumer, continuation.thread);
  tamp_switch_stack(&continuation.stack_pointer);
  resumer.enter_java();
  continuation.resumer = nullptr;
  if (continuation.has_ended) resumer.pending_exception = continuation.thread.take_exception();
}

// Only a tool leaves marks on a thread that outlast its last frame.
void retire(Thread& resumer, Continuation& continuation) {
  Continuation*& spare = resumer.platform->spare_continuation;
  if (spare != nullptr || tool_events != nullptr) return destroy(continuation);
  continuation.thread.java_thread = continuation.virtual_thread = nullptr;
  continuation.critical_sections = 0;
  spare = &continuation;
}

void free_spare_continuation(Thread& platform) {
  if (Continuation* spare = std::exchange(platform.spare_continuation, nullptr)) destroy(*spare);
}

void for_each_stopped_stack(const std::function<void(Thread&)>& visit) {
  for (Thread* thread : stopped_threads()) visit(*thread);
  for (Continuation* continuation : registry().all.members) visit(continuation->thread);
}

// C++ that has called Java may use the system thread's own variables, and so may native code. Before Java 25
// a virtual thread that waits for a lock holds up its carrier, so the lock's owner must keep its own.
Pinned why_pinned(const Thread& thread) {
  const Method* top = thread.top_frame->method;
  if (thread.continuation->critical_sections != 0) return Pinned::InCriticalSection;
  if (thread.runtime_frames != nullptr || (top != nullptr && top->jni != nullptr))
    return Pinned::ByNativeFrame;
  return java_version < 25 && !thread.locks.entries().empty() ? Pinned::ByMonitor : Pinned::No;
}

void yield_to_resumer(Thread& thread, CallerHolds holds) {
  const RuntimeFrames frames(thread, holds);
  Continuation& continuation = *thread.continuation;
  hand_over(thread, *continuation.resumer);
  tamp_switch_stack(&continuation.stack_pointer);
  thread.enter_java();
}

const void* stack_end_around(const Continuation& continuation, const void* address) {
  const uintptr_t depth = reinterpret_cast<uintptr_t>(&continuation) - reinterpret_cast<uintptr_t>(address);
  return depth <= continuation_machine_stack_bytes() ? &continuation : nullptr;
}

}  // namespace tamp
