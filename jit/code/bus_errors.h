// Java code reads a mapped file with plain instructions, which raise SIGBUS if the file has been cut short or
// its disk fails. The VM survives that: it skips the instruction, and throws InternalError at the next poll.
#pragma once

#include <csignal>

namespace tamp::jit {

// For the signal's handler. False if the error is of another kind, or a native library caused it.
bool survive_bus_error(const siginfo_t& details, mcontext_t& registers);

}  // namespace tamp::jit
