// The disassembly for a crash report.
#pragma once

#include <cstdint>
#include <string>

namespace tamp::jit {

// The instructions round `pc`, which may be in compiled code, in native code, or no valid address at all.
std::string code_around(const uint8_t* pc);

}  // namespace tamp::jit
