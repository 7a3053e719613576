#include "jit/code/compiled_code.h"

#include <algorithm>

namespace tamp::jit {
namespace {

template <typename Record>
const Record* find_record(std::span<const Record> table, const uint8_t* start, const void* address) {
  const auto offset = static_cast<uint32_t>(static_cast<const uint8_t*>(address) - start);
  const auto found = std::partition_point(table.begin(), table.end(),
                                          [&](const Record& record) { return record.offset < offset; });
  return found != table.end() && found->offset == offset ? &*found : nullptr;
}

}  // namespace

const Site* CompiledCode::site_at(const void* return_address) const {
  return find_record(sites, start, return_address);
}

const Exit* CompiledCode::exit_at(const void* return_address) const {
  return find_record(exits, start, return_address);
}

const NullTrap* CompiledCode::null_trap_at(const void* instruction) const {
  return find_record(null_traps, start, instruction);
}

}  // namespace tamp::jit
