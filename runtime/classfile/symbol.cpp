// The table of symbols: open addressing, read without a lock.
// Invariant: an entry is complete before a slot points to it, and a table is never freed.
#include "runtime/classfile/symbol.h"

#include <atomic>
#include <cstring>
#include <new>
#include <span>

#include "runtime/base/low_memory.h"
#include "runtime/base/spin_lock.h"
#include "runtime/base/tuning.h"

namespace tamp {
namespace {

using Entry = Symbol::Entry;

template <typename Word>
uint64_t load(const char* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

uint64_t mix(uint64_t state, uint64_t word) {
  const auto product = static_cast<__uint128_t>(state ^ word) * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Eight bytes at a time; the last word overlaps the one before it.
uint32_t hash_text(std::string_view text) {
  const char* at = text.data();
  const size_t size = text.size();
  uint64_t state = mix(size, 0x243f6a8885a308d3);
  if (size >= 8) {
    for (size_t i = 0; i + 8 < size; i += 8) state = mix(state, load<uint64_t>(at + i));
    return mix(state, load<uint64_t>(at + size - 8));
  }
  if (size >= 4) return mix(state, load<uint32_t>(at) << 32 | load<uint32_t>(at + size - 4));
  for (const char letter : text) state = mix(state, letter);
  return state;
}

class Table {
 public:
  constexpr explicit Table(std::span<std::atomic<uint32_t>> slots) : slots_(slots) {}

  const Entry* find(std::string_view text, uint32_t hash) const {
    for (size_t i = hash;; i++) {
      const Entry* entry = entry_in(slot(i));
      if (!entry || (entry->hash == hash && Symbol(entry) == text)) return entry;
    }
  }

  void add(const Entry* entry) {
    size_t i = entry->hash;
    while (entry_in(slot(i))) i++;
    slot(i).store(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(entry)), std::memory_order_release);
    size_++;
  }

  bool is_full() const { return size_ * 2 > slots_.size(); }

  Table* doubled() const {
    const size_t count = slots_.size() * 2;
    auto* slots = static_cast<std::atomic<uint32_t>*>(allocate_low_memory(count * sizeof(uint32_t)));
    auto* larger = new (allocate_low_memory(sizeof(Table))) Table({slots, count});
    for (const auto& old : slots_)
      if (const Entry* entry = entry_in(old)) larger->add(entry);
    return larger;
  }

 private:
  static const Entry* entry_in(const std::atomic<uint32_t>& slot) {
    return reinterpret_cast<const Entry*>(uintptr_t{slot.load(std::memory_order_acquire)});
  }
  std::atomic<uint32_t>& slot(size_t index) const { return slots_[index & (slots_.size() - 1)]; }

  std::span<std::atomic<uint32_t>> slots_;  // a power of two
  size_t size_ = 0;
};

constinit std::atomic<uint32_t> first_slots[tuning::kFirstSymbolSlots];
constinit Table first_table(first_slots);
constinit std::atomic<Table*> current_table = &first_table;
constinit SpinLock writer_lock;

const Entry* new_entry(std::string_view text, uint32_t hash) {
  auto* entry = new (allocate_low_memory(sizeof(Entry) + text.size() + 1))
      Entry{.hash = hash, .length = static_cast<uint32_t>(text.size())};
  text.copy(reinterpret_cast<char*>(entry + 1), text.size());
  return entry;
}

}  // namespace

Symbol Symbol::find(std::string_view text) {
  return Symbol(current_table.load()->find(text, hash_text(text)));
}

Symbol Symbol::intern(std::string_view text) {
  const uint32_t hash = hash_text(text);
  if (const Entry* entry = current_table.load()->find(text, hash)) return Symbol(entry);

  const SpinLock::Guard guard(writer_lock);
  Table* table = current_table;
  if (const Entry* entry = table->find(text, hash)) return Symbol(entry);
  const Entry* entry = new_entry(text, hash);
  table->add(entry);
  if (table->is_full()) current_table = table->doubled();
  return Symbol(entry);
}

}  // namespace tamp
