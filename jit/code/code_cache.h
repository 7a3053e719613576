// The memory that holds machine code. It is written through one mapping and run through another.
//
// Code is never changed once it is published, so no CPU runs bytes that another is writing. Space is reused
// only after a collection has found no thread in it, and the signal that stopped each thread has serialised
// its CPU.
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

// Null unless the address lies in a compiled method. It takes no lock, so a signal handler may ask.
CompiledCode* code_at(const void* address);

}  // namespace tamp::jit
