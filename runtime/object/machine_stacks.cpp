#include "runtime/object/machine_stacks.h"

#include <csignal>
#include <utility>

#include "runtime/base/check.h"
#include "runtime/object/heap.h"

namespace tamp {
namespace {

// In a ring, under the HeapLock.
struct MachineStack {
  MachineStack* previous;
  MachineStack* next;
  const uintptr_t* top;
  const uintptr_t* stopped_at;
};

constinit MachineStack ring = {&ring, &ring, nullptr, nullptr};
[[gnu::tls_model("initial-exec")]] thread_local MachineStack* own_stack = nullptr;

void (*suspend)(int, siginfo_t*, void*) = nullptr;

// The kernel has put the registers above this frame.
void on_suspension(int signal, siginfo_t* details, void* context) {
  if (own_stack != nullptr) own_stack->stopped_at = static_cast<uintptr_t*>(__builtin_frame_address(0));
  suspend(signal, details, context);
}

[[gnu::noinline]] void visit_from_here(void (*visit)(std::span<const uintptr_t> words)) {
  if (own_stack != nullptr) own_stack->stopped_at = static_cast<uintptr_t*>(__builtin_frame_address(0));
  for (const MachineStack* stack = ring.next; stack != &ring; stack = stack->next)
    visit({stack->stopped_at, stack->top});
}

}  // namespace

void watch_suspensions(int signal) {
  struct sigaction action = {};
  sigaction(signal, nullptr, &action);
  CHECK((action.sa_flags & SA_SIGINFO) != 0);
  suspend = std::exchange(action.sa_sigaction, on_suspension);
  sigaction(signal, &action, nullptr);
}

void add_machine_stack(const void* top) {
  if (own_stack != nullptr) return;
  const auto* words = static_cast<const uintptr_t*>(top);
  const HeapLock lock;
  own_stack = new MachineStack{.previous = &ring, .next = ring.next, .top = words, .stopped_at = words};
  ring.next->previous = own_stack;
  ring.next = own_stack;
}

void remove_machine_stack() {
  const HeapLock lock;
  own_stack->previous->next = own_stack->next;
  own_stack->next->previous = own_stack->previous;
  delete std::exchange(own_stack, nullptr);
}

void for_each_machine_stack(void (*visit)(std::span<const uintptr_t> words)) {
  __builtin_unwind_init();  // saves this thread's registers in this frame
  visit_from_here(visit);
  asm volatile("" : : : "memory");  // and a tail call would leave it
}

}  // namespace tamp
