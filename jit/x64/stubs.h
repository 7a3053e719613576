// The shared pieces of machine code that join compiled methods to C++.
#pragma once

#include <string_view>

#include <atomic>
#include <mutex>
#include "runtime/base/result.h"
#include "runtime/heap/unloading.h"
#include "runtime/object/slot.h"

namespace tamp {
struct Method;
struct Thread;
}  // namespace tamp

namespace tamp::jit {

// A stub's address, kept in metadata so that compiled code can call through it from any distance.
struct Stub {
  const void* code;
  std::string_view name;
  const Stub* older;
};

// Runs compiled code from C++. It reads all kRegisterArguments slots of `arguments`.
using EnterFunction = Result<Slot> (*)(Thread& thread, Method& method, const Slot* arguments,
                                       const void* entry);
EnterFunction make_enter_stub();

// The `entry` of every method that is not compiled: it hands the call to `forward_call`.
const Stub& uncompiled_entry_stub();

// A stub that is made on first use. A static local would not do: a thread that holds the compiler's lock
// could wait for its guard, while the thread that holds the guard waits for the lock.
class LazyStub {
 public:
  const Stub& get(const Stub& (*make)()) {
    if (const Stub* made = stub_.load(std::memory_order_acquire)) return *made;
    const std::lock_guard guard(compiler_lock);
    if (stub_ == nullptr) stub_ = &make();
    return *stub_;
  }

 private:
  std::atomic<const Stub*> stub_ = nullptr;
};

// Calls a function of runtime_calls.h, with the arguments that the caller has pushed, last one first. It pops
// them, gives the result in the scratch register and an exception in the carry flag, and keeps all other
// registers.
const Stub& make_runtime_stub(const void* function, int arity, std::string_view name);
// Leaves to the interpreter, and returns from the caller's frame.
const Stub& exit_stub();
// See MachineFrame::detour.
const Stub& make_detour_stub();
// Calls the C function in r10, whose arguments are in place, and gives its result as a Java method would.
const Stub& downcall_stub(Type result, bool leaves_java);
// As the runtime stub for `is_instance` with an object that is not null, but it settles the common cases
// without saving registers.
const Stub& instance_test_stub();

// For listings: the name of the Stub at this address, or nothing.
std::string_view stub_name(uintptr_t address);

}  // namespace tamp::jit
