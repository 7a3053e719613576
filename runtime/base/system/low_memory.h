// Memory below 2 GB, so that its addresses fit in 32 bits and in an x86 immediate.
#pragma once

#include <cstddef>

namespace tamp {

// Zeroed and 8-byte aligned; safe on any thread. The process ends when there is none left.
void* allocate_low_memory(size_t bytes);
// The same, but in pages of its own. It is not counted as in use.
char* map_low_memory(size_t bytes);
size_t low_memory_in_use();

}  // namespace tamp
