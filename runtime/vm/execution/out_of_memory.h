// What -XX:OnOutOfMemoryError, ExitOnOutOfMemoryError and CrashOnOutOfMemoryError ask for.
#pragma once

#include <string_view>

namespace tamp {

struct Thread;

// Only the first call acts, and it may end the process. Other threads wait here meanwhile.
void react_to_out_of_memory(Thread& thread, std::string_view message);

inline void (*dump_full_heap)(Thread& thread, std::string_view message) = nullptr;  // runtime/tooling sets it

}  // namespace tamp
