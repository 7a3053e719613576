// The shared pieces of machine code that join compiled methods to C++.
#pragma once

#include <string_view>

#include "runtime/base/result.h"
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

// The rest are made on first use, under the compiler's lock.

// Calls a function of runtime_calls.h, with the arguments that the caller has pushed, last one first. It pops
// them, gives the result in the scratch register and an exception in the carry flag, and keeps all other
// registers.
const Stub& make_runtime_stub(const void* function, int arity, std::string_view name);
// Leaves to the interpreter, and returns from the caller's frame.
const Stub& exit_stub();
// As the runtime stub for check_array_store, but it settles the common cases without saving registers.
const Stub& array_store_stub();

// For listings: the name of the Stub at this address, or nothing.
std::string_view stub_name(uintptr_t address);

}  // namespace tamp::jit
