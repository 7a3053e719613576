// Explains a NullPointerException from the bytecode that threw it, in HotSpot's words (JEP 358).
#pragma once

#include <optional>
#include <string>

namespace tamp {

struct Method;

// Nothing if the instruction cannot have met a null, as when the program made the exception itself.
std::optional<std::string> null_pointer_message(const Method& method, int bci);

}  // namespace tamp
