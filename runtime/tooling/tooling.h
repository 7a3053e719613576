// The steps that tools take in the life of the VM, in their order. The launcher calls them.
#pragma once

namespace tamp {

struct Thread;

// Before the tiers are made, since an agent may ask for debugging.
void prepare_tools();
void start_tools_with_modules(Thread& thread);
void start_tools(Thread& thread);
// The thread is outside Java.
void stop_tools(Thread& thread);

}  // namespace tamp
