// Loads the libraries of agents, and calls their entry points.
#pragma once

#include <string>

#include "runtime/base/options.h"
#include "runtime/base/result.h"

namespace tamp {

struct Thread;

// Those of the command line, before the VM starts. If one fails, the process ends.
void load_agents();

// Into the running VM. It gives the answer of the attach protocol: "return code: N", or what went wrong.
Result<std::string> load_later_agent(Thread& thread, const AgentOption& agent);

void unload_agents();  // the caller is outside Java

void* find_in_agents(const std::string& symbol);  // null if there is none

}  // namespace tamp
