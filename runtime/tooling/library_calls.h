// What tools have the class library do.
#pragma once

#include <string>

#include <optional>
#include "runtime/base/result.h"
#include "runtime/object/slot.h"

namespace tamp {

struct Thread;

// Into the running VM, if it has started without.
Result<void> load_module(Thread& thread, std::string_view name);

// As java.util.Properties stores them.
Result<std::string> system_properties_text(Thread& thread);
Result<std::string> agent_properties_text(Thread& thread);

// Calls a static method of the JMX agent, which takes a String if there is an argument.
Result<Slot> call_management_agent(Thread& thread, std::string_view method,
                                   std::optional<std::string_view> argument = {});

std::string text_of_bytes(Slot byte_array);

}  // namespace tamp
