// The address space that Boehm hands out, and the pages behind it.
#pragma once

#include <cstddef>

namespace tamp::heap {

// The caller of each holds the HeapLock.

// Adds a section with room for `wanted_bytes`. It fails if the heap has its last.
bool add_section(size_t wanted_bytes, size_t limit);

// Boehm has handed out memory that ends here.
void note_handed_out(const void* end);
// It will hand out at most `spare_bytes` more before the next collection.
void prepare_pages(size_t spare_bytes);

}  // namespace tamp::heap
