#include "jit/code/code_cache.h"

#include <sys/mman.h>

#include <algorithm>

#include <atomic>
#include "jit/code/compiled_code.h"
#include "jit/plan/jit_tuning.h"
#include "runtime/base/free_ranges.h"
#include "runtime/base/java_types.h"
#include "runtime/base/options.h"
#include "runtime/base/system/machine.h"
#include "runtime/heap/unloading.h"

namespace tamp::jit {
namespace {

constexpr size_t kLineBytes = 64;  // code starts on a cache line, and no two pieces share one
// The writable mapping is dropped from the page tables in steps of this size, or each page would count twice
// towards the process's resident memory.
constexpr size_t kWritableWindow = size_t{256} << 10;

uint8_t* writable = nullptr;
const uint8_t* executable = nullptr;
size_t capacity = 0;
FreeRanges* unused = nullptr;            // offsets
FreeRanges* unused_for_stubs = nullptr;  // a reserve, since compiling cannot do without them
size_t written_bytes = 0;                // since the writable mapping was last dropped
uint32_t* owner_of_line = nullptr;       // metadata addresses

// A return address may follow the last byte.
size_t room_for(size_t bytes) { return align_up(bytes + 1, kLineBytes); }

void set_owner(size_t start, size_t bytes, const CompiledCode* owner) {
  std::fill_n(owner_of_line + start / kLineBytes, bytes / kLineBytes,
              static_cast<uint32_t>(reinterpret_cast<uintptr_t>(owner)));
}

}  // namespace

// The two views are of anonymous memory. asmjit's dual mapping would use a file, and Linux perf reads
// -Xjit:perfmap's names only for code that is in none.
void create_code_cache() {
  const size_t wanted =
      std::min(options.jit.code_cache_bytes, address_space_limit() / tuning::kCodeCacheDivisor);
  capacity = align_up(wanted, kLineBytes) + tuning::kStubReserveBytes;
  void* table = map_lazily(capacity / kLineBytes * sizeof(uint32_t));
  void* first =
      mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  void* second = mremap(first, 0, capacity, MREMAP_MAYMOVE);
  if (table == nullptr || second == MAP_FAILED || mprotect(second, capacity, PROT_READ | PROT_EXEC) != 0) {
    exit_for_lack_of_memory("compiled code");
  }
  unused = new FreeRanges();
  unused->add(tuning::kStubReserveBytes, capacity - tuning::kStubReserveBytes);
  unused_for_stubs = new FreeRanges();
  unused_for_stubs->add(0, tuning::kStubReserveBytes);
  owner_of_line = static_cast<uint32_t*>(table);
  writable = static_cast<uint8_t*>(first);
  executable = static_cast<const uint8_t*>(second);
}

CodeSpace allocate_code(size_t bytes, CompiledCode* owner) {
  const std::lock_guard guard(compiler_lock);
  const std::optional<size_t> start = (owner != nullptr ? unused : unused_for_stubs)->take(room_for(bytes));
  if (!start) return {};
  written_bytes += room_for(bytes);
  if (written_bytes > kWritableWindow) {
    madvise(writable, capacity, MADV_DONTNEED);
    written_bytes = 0;
  }
  set_owner(*start, room_for(bytes), owner);
  return {executable + *start, writable + *start};
}

void free_code(const CompiledCode& code) {
  const std::lock_guard guard(compiler_lock);
  size_t bytes = 0;
  while (code_at(code.start + bytes) == &code) bytes += kLineBytes;
  set_owner(code.start - executable, bytes, nullptr);
  unused->add(code.start - executable, bytes);
}

void patch_code(const uint8_t* address, uint8_t byte) {
  if (*address != byte) std::atomic_ref(writable[address - executable]).store(byte);
}

CompiledCode* code_at(const void* address) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(executable);
  if (offset >= capacity) return nullptr;
  return reinterpret_cast<CompiledCode*>(uintptr_t{owner_of_line[offset / kLineBytes]});
}

}  // namespace tamp::jit
