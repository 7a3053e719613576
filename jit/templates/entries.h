// How an activation comes into template code, and how it moves on to better code.
#pragma once

#include "jit/templates/context.h"

namespace tamp::jit::templates {

// From a call.
void receive_arguments(Context& c);
// By on-stack replacement: the one argument is a Frame.
void receive_frame(Context& c);

// For the code's entry, unless that is a loop's, and for each loop of its own method.
void create_countdowns(CompiledCode& code, const FlowGraph& graph);
// These do nothing in code that has no countdowns.
void count_call(Context& c);       // before anything has changed a register that held an argument
void count_iteration(Context& c);  // at the start of a block that `starts_iteration`

}  // namespace tamp::jit::templates
