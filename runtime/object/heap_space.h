// The address space that Boehm hands out, and the pages behind it.
#pragma once

#include <cstddef>

namespace tamp::heap {

// Adds a section with room for `wanted_bytes`, unless the heap has its last. The caller holds the HeapLock.
void add_section(size_t wanted_bytes, size_t limit);

// Memory up to `end` has been handed out, and `spare_bytes` more will be before the next collection.
void prepare_pages_after(const void* end, size_t spare_bytes);

}  // namespace tamp::heap
