// The memory that holds machine code. It is written through one mapping and run through another.
//
// Published code changes only where a dormant guard wakes. Space is reused only after a collection has found
// no thread in it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tamp::jit {

struct CompiledCode;

struct CodeSpace {
  const uint8_t* executable = nullptr;  // null if the cache is full
  uint8_t* writable = nullptr;
};

void create_code_cache();

// `owner` is null for a stub. Both take the compiler's lock.
CodeSpace allocate_code(size_t bytes, CompiledCode* owner);
void free_code(const CompiledCode& code);
void patch_code(const uint8_t* address, uint8_t byte);

// Null unless the address lies in a compiled method. It takes no lock, so a signal handler may ask.
CompiledCode* code_at(const void* address);

}  // namespace tamp::jit
