#include "jit/x64/side_tables.h"

#include <algorithm>

#include "runtime/meta/class.h"

namespace tamp::jit {
namespace {

template <typename Record>
std::span<const Record> copy_into(MetadataArena& memory, const ArenaVector<Record>& records) {
  if (records.empty()) return {};
  auto* copy = static_cast<Record*>(memory.allocate(records.size() * sizeof(Record)));
  return {copy, std::uninitialized_copy(records.begin(), records.end(), copy)};
}

// Until now an offset has been a Mark.
template <typename Record>
ArenaVector<Record>& lay_out(ArenaVector<Record>& records, const Assembler& as) {
  for (Record& record : records) record.offset = as.offset_of(record.offset);
  std::sort(records.begin(), records.end(),
            [](const Record& a, const Record& b) { return a.offset < b.offset; });
  return records;
}

}  // namespace

SideTables::SideTables(const Assembler& assembler, const VirtualFrame& frame)
    : as_(assembler), frame_(frame) {
  constexpr size_t kUsualRecords = 64;
  sites_.reserve(kUsualRecords);
  reference_cells_.reserve(kUsualRecords);
  null_traps_.reserve(kUsualRecords);
  exits_.reserve(kUsualRecords);
  exit_values_.reserve(8 * kUsualRecords);
  constants_.reserve(kUsualRecords);
}

void SideTables::add_java_call(const Position* position) { add_site(position, 0); }

void SideTables::add_runtime_call(const Position* position) {
  add_site(position, frame_.reference_registers());
}

// Most sites have the same cells as the one before, and share its words.
void SideTables::add_site(const Position* position, RegisterSet reference_registers) {
  int count = (frame_.cell_count() + UINT64_WIDTH - 1) / UINT64_WIDTH;
  while (count > 0 && frame_.reference_cells(count - 1) == 0) count--;
  bool is_as_before = std::ssize(reference_cells_) >= count;
  for (int word = 0; word < count && is_as_before; word++)
    is_as_before = reference_cells_.end()[word - count] == frame_.reference_cells(word);
  for (int word = 0; word < count && !is_as_before; word++)
    reference_cells_.push_back(frame_.reference_cells(word));
  sites_.push_back({.offset = as_.mark(),
                    .reference_registers = static_cast<uint16_t>(reference_registers),
                    .cell_word_count = static_cast<uint16_t>(count),
                    .first_cell_word = static_cast<uint32_t>(reference_cells_.size() - count),
                    .position = position});
}

void SideTables::add_null_trap(Mark access) { null_traps_.push_back({access, as_.mark()}); }

void SideTables::add_exit_value(int slot, const Value& value) {
  ExitValue step{static_cast<uint16_t>(slot), ExitValue::In::Cell, value.place.cell};
  if (value.is_constant) {
    step = {step.slot, ExitValue::In::Constant, static_cast<int32_t>(constants_.size())};
    constants_.push_back({value.bits});
  } else if (value.is_unallocated()) {
    step = {step.slot, ExitValue::In::Slot, add_exit_object(value)};
  } else if (value.place.in_register()) {
    step = {step.slot, ExitValue::In::Register, value.place.reg};
  }
  exit_values_.push_back(step);
}

// Returns the temporary slot that holds it.
int SideTables::add_exit_object(const Value& object) {
  const int carrier = frame_.size() - kHiddenSlots;
  const auto known = std::find(exit_objects_.begin(), exit_objects_.end(), &object);
  const auto slot = static_cast<uint16_t>(carrier + 1 + (known - exit_objects_.begin()));
  if (known != exit_objects_.end()) return slot;
  exit_objects_.push_back(&object);
  exit_values_.push_back(
      {slot, ExitValue::In::NewObject, static_cast<int32_t>(object.facts->type->address())});
  frame_.for_each_field_of(&object, [&](int field_slot, const Field& field) {
    if (frame_.at(field_slot)->is_null()) return;
    add_exit_value(carrier, *frame_.at(field_slot));
    exit_values_.push_back({slot, ExitValue::In::Field, static_cast<int32_t>(Address::family_of(field))});
  });
  return slot;
}

void SideTables::add_exit(const Position* position, ExitReason reason) {
  const size_t first = exit_values_.size();
  exit_objects_.clear();
  frame_.for_each_slot(kHiddenSlots, frame_.size(), [&](int slot) {
    if (!frame_.at(slot)->is_null()) add_exit_value(slot - kHiddenSlots, *frame_.at(slot));
  });
  exits_.push_back({.offset = as_.mark(),
                    .first_value = static_cast<uint32_t>(first),
                    .value_count = static_cast<uint16_t>(exit_values_.size() - first),
                    .slot_count = static_cast<uint16_t>(frame_.size() - kHiddenSlots),
                    .temporary_count = static_cast<uint16_t>(exit_objects_.size() + 1),
                    .reason = reason,
                    .position = position});
}

void SideTables::store_in(CompiledCode& code, MetadataArena& memory) {
  for (NullTrap& trap : null_traps_) trap.handler = as_.offset_of(trap.handler);
  code.sites = copy_into(memory, lay_out(sites_, as_));
  code.reference_cells = copy_into(memory, reference_cells_);
  code.null_traps = copy_into(memory, lay_out(null_traps_, as_));
  code.exits = copy_into(memory, lay_out(exits_, as_));
  code.exit_values = copy_into(memory, exit_values_);
  code.constants = copy_into(memory, constants_);
}

}  // namespace tamp::jit
