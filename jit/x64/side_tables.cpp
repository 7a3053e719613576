#include "jit/x64/side_tables.h"

#include <algorithm>

#include <bit>
#include "jit/code/dormant_guards.h"
#include "jit/x64/stubs.h"
#include "runtime/meta/class.h"
#include "runtime/meta/class_owner.h"
#include "runtime/meta/method.h"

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

SideTables::SideTables(Assembler& assembler) : as_(assembler) {
  constexpr size_t kUsualRecords = 64;
  sites_.reserve(kUsualRecords);
  reference_cells_.reserve(kUsualRecords);
  null_traps_.reserve(kUsualRecords);
  exits_.reserve(kUsualRecords);
  exit_values_.reserve(8 * kUsualRecords);
  constants_.reserve(kUsualRecords);
}

// Most sites have the same cells as the one before, and share its words.
void SideTables::add_site(const Position* position, RegisterSet reference_registers,
                          std::span<const uint64_t> reference_cells) {
  while (!reference_cells.empty() && reference_cells.back() == 0)
    reference_cells = reference_cells.first(reference_cells.size() - 1);
  const size_t count = reference_cells.size();
  const bool is_as_before = reference_cells_.size() >= count &&
                            std::ranges::equal(reference_cells, std::span(reference_cells_).last(count));
  if (!is_as_before)
    reference_cells_.insert(reference_cells_.end(), reference_cells.begin(), reference_cells.end());
  sites_.push_back({.offset = as_.mark(),
                    .reference_registers = static_cast<uint16_t>(reference_registers),
                    .cell_word_count = static_cast<uint16_t>(count),
                    .first_cell_word = static_cast<uint32_t>(reference_cells_.size() - count),
                    .position = position});
}

// Until the end, a trap holds the index of its handler's label.
void SideTables::add_null_trap(Mark access, Label handler) {
  null_traps_.push_back({access, static_cast<uint32_t>(handler.index)});
}

void SideTables::emit_dormant_guard(Assumption& assumption, Label exit) {
  dormant_guards_.push_back({as_.mark(), &assumption});
  as_.long_jump(kDormantJump, exit);
}

bool SideTables::finish(CompiledCode& code) {
  code.start = as_.finish(&code);
  if (code.start == nullptr) return false;
  code.size = as_.total_size();
  code.hot_size = as_.hot_size();

  MetadataArena& memory = code.owner->metadata;
  for (NullTrap& trap : null_traps_)
    trap.handler = as_.offset_of(as_.mark_of({static_cast<int>(trap.handler)}));
  code.sites = copy_into(memory, lay_out(sites_, as_));
  code.reference_cells = copy_into(memory, reference_cells_);
  code.null_traps = copy_into(memory, lay_out(null_traps_, as_));
  code.dormant_guards = copy_into(memory, lay_out(dormant_guards_, as_));
  code.exits = copy_into(memory, lay_out(exits_, as_));
  code.exit_values = copy_into(memory, exit_values_);
  code.constants = copy_into(memory, constants_);
  return true;
}

// --- Exits ---

ExitBuilder::ExitBuilder(SideTables& tables, int slot_count)
    : tables_(tables), slot_count_(slot_count), first_value_(tables.exit_values_.size()) {}

void ExitBuilder::add(int slot, ExitValue::In in, uint64_t index, Type type) {
  tables_.exit_values_.push_back({static_cast<uint16_t>(slot), in, type, static_cast<uint32_t>(index)});
}

void ExitBuilder::copy(int slot, const Source& value) {
  if (value.rebuilt_slot >= 0) return add(slot, ExitValue::In::Slot, value.rebuilt_slot);
  const auto [in, index] = value.location;
  CHECK(in != Location::In::Argument);
  if (in == Location::In::Constant) {
    add(slot, ExitValue::In::Constant, tables_.constants_.size());
    return tables_.constants_.push_back({index});
  }
  add(slot, in == Location::In::Register ? ExitValue::In::Register : ExitValue::In::Cell, index);
  if (value.addend != 0) add(slot, ExitValue::In::Addend, value.addend);
}

void ExitBuilder::set_slot(int slot, const Source& value) {
  CHECK(slot < slot_count_);
  if (!value.is_zero()) copy(slot, value);
}

ExitBuilder::Rebuilt ExitBuilder::new_object(const Class& type) {
  const Rebuilt object = new_temporary();
  add(object.slot, ExitValue::In::NewObject, type.address());
  return object;
}

ExitBuilder::Rebuilt ExitBuilder::new_array(const Class& array_class, jint length) {
  const Rebuilt array = new_temporary();
  copy(carrier(), Location::constant(length));
  add(array.slot, ExitValue::In::NewArray, array_class.address());
  return array;
}

ExitBuilder::Rebuilt ExitBuilder::box(const BoxRecipe& recipe, const Source& value) {
  const Rebuilt object = new_temporary();
  copy(carrier(), value);
  ArenaVector<Slot>& constants = tables_.constants_;
  add(object.slot, ExitValue::In::Box, constants.size());
  const auto words = std::bit_cast<BoxRecipe::Words>(recipe);
  constants.insert(constants.end(), words.begin(), words.end());
  return object;
}

void ExitBuilder::set_field(Rebuilt object, Type type, uint32_t offset, const Source& value) {
  if (value.is_zero()) return;
  copy(carrier(), value);
  add(object.slot, ExitValue::In::Field, offset, type);
}

void ExitBuilder::lock(const Source& object, int times) {
  copy(carrier(), object);
  add(carrier(), ExitValue::In::Lock, times);
}

void ExitBuilder::set_culprit(Location object) { copy(slot_count_ + Exit::kCulprit, object); }

void ExitBuilder::leave(const Position* position, ExitReason reason, const CodePosition* blamed) {
  CHECK(slot_count_ + temporary_count_ <= UINT16_MAX && (blamed != nullptr) == blames_other_position(reason));
  Assembler& as = tables_.as_;
  if (!is_at_site(reason)) as.call(metadata_field(exit_stub().code));
  tables_.exits_.push_back(
      {.offset = is_at_site(reason) ? tables_.sites_.back().offset : as.mark(),
       .first_value = static_cast<uint32_t>(first_value_),
       .value_count = static_cast<uint32_t>(tables_.exit_values_.size() - first_value_),
       .slot_count = static_cast<uint16_t>(slot_count_),
       .temporary_count = static_cast<uint16_t>(temporary_count_),
       .blamed_method =
           blamed != nullptr ? static_cast<uint32_t>(reinterpret_cast<uintptr_t>(blamed->method)) : 0,
       .blamed_bci = static_cast<uint16_t>(blamed != nullptr ? blamed->bci : 0),
       .reason = reason,
       .position = position});
}

}  // namespace tamp::jit
