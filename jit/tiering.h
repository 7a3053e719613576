// Moves methods up the tiers. The interpreter asks for template code. That counts its calls and the
// iterations of its own loops, and asks for the optimiser when a Countdown runs out. Discarded code of either
// tier falls back to the interpreter.
#pragma once

#include "jit/code/compiled_code.h"
#include "jit/optimizer_thread.h"

namespace tamp::jit {

// The addresses that these give stay valid until the thread's next safepoint, and while the code runs.

// The best code for that entry, which the templates compile if there is none. Null if they decline.
const void* find_or_compile(Method& method, int entry_bci);

// A countdown of the method's template code has run out. Gives the code that should take the activation over
// there, or null. It may wait outside Java, but runs no Java code.
const void* promote(Thread& thread, Method& method, Countdown& countdown);

OptimizerThread& optimizer_thread();

}  // namespace tamp::jit
