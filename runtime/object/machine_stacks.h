// The machine stacks of the threads that a collection has stopped. Boehm scans them for objects, but does not
// say where they end, and unloading has to search them for classes and code.
#pragma once

#include <cstdint>
#include <span>

namespace tamp {

// Wraps the handler that Boehm has installed for the signal with which it stops threads.
void watch_suspensions(int signal);

// For the calling thread, while Boehm knows it.
void add_machine_stack(const void* top);
void remove_machine_stack();

// While all other threads are stopped. What each thread has in registers is on its stack by then.
void for_each_machine_stack(void (*visit)(std::span<const uintptr_t> words));

}  // namespace tamp
