// The table of symbols: open addressing. Interned ones are found without a lock, and all else takes one.
// Invariant: an entry is complete before a slot points to it, an interned entry never changes, and the memory
// of tables and entries is never put to another use.
#include "runtime/classfile/symbol.h"

#include <atomic>
#include <bit>
#include <cstring>
#include <new>
#include <span>

#include "runtime/base/java_types.h"
#include "runtime/base/spin_lock.h"
#include "runtime/base/system/low_memory.h"
#include "runtime/base/tuning.h"

namespace tamp {
namespace {

using Entry = Symbol::Entry;

constexpr uint32_t kForGood = UINT32_MAX;  // in Entry::holds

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

  // Without the lock it may miss an entry that `remove` is moving.
  template <bool kHasLock>
  Entry* find(std::string_view text, uint32_t hash) const {
    for (size_t i = hash;; i++) {
      Entry* entry = entry_in(slot(i));
      if (!entry) return nullptr;
      const bool stands_still = kHasLock || entry->holds.load(std::memory_order_acquire) == kForGood;
      if (stands_still && entry->hash == hash && Symbol(entry) == text) return entry;
    }
  }

  void add(const Entry* entry) {
    size_t i = entry->hash;
    while (entry_in(slot(i))) i++;
    slot(i).store(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(entry)), std::memory_order_release);
    size_++;
  }

  // The entries that follow it are added anew, since a search for them may have led past it.
  void remove(const Entry* entry) {
    size_t i = entry->hash;
    while (entry_in(slot(i)) != entry) i++;
    for (; const Entry* taken = entry_in(slot(i)); i++) {
      slot(i).store(0, std::memory_order_relaxed);
      size_--;
      if (taken != entry) add(taken);
    }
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
  static Entry* entry_in(const std::atomic<uint32_t>& slot) {
    return reinterpret_cast<Entry*>(uintptr_t{slot.load(std::memory_order_acquire)});
  }
  std::atomic<uint32_t>& slot(size_t index) const { return slots_[index & (slots_.size() - 1)]; }

  std::span<std::atomic<uint32_t>> slots_;  // a power of two
  size_t size_ = 0;
};

constinit std::atomic<uint32_t> first_slots[tuning::kFirstSymbolSlots];
constinit Table first_table(first_slots);
constinit std::atomic<Table*> current_table = &first_table;
constinit SpinLock writer_lock;

// Freed entries, by size. `hash` links them.
class FreeEntries {
 public:
  void* take(size_t length) {
    const size_t bytes = room_for(length);
    uint32_t& first = list_for(bytes);
    if (first == 0) return allocate_low_memory(bytes);
    auto* entry = reinterpret_cast<Entry*>(uintptr_t{first});
    first = entry->hash;
    return entry;
  }

  void add(Entry& entry) {
    uint32_t& first = list_for(room_for(entry.length));
    entry.hash = first;
    first = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(&entry));
  }

 private:
  static constexpr size_t kStep = 8, kSteps = 32;  // larger sizes are powers of two

  static size_t room_for(size_t length) {
    const size_t bytes = align_up(sizeof(Entry) + length + 1, kStep);
    return bytes <= kStep * kSteps ? bytes : std::bit_ceil(bytes);
  }
  uint32_t& list_for(size_t bytes) {
    return lists_[bytes <= kStep * kSteps ? bytes / kStep : kSteps + std::countr_zero(bytes)];
  }

  uint32_t lists_[kSteps + 64] = {};
};

constinit FreeEntries free_entries;

// The caller holds the lock. A new entry has no holder yet.
Entry& find_or_add(std::string_view text, uint32_t hash) {
  Table* table = current_table;
  if (Entry* known = table->find<true>(text, hash)) return *known;
  auto* entry = new (free_entries.take(text.size()))
      Entry{.hash = hash, .length = static_cast<uint32_t>(text.size()), .holds = 0};
  auto* letters = reinterpret_cast<char*>(entry + 1);
  letters[text.copy(letters, text.size())] = '\0';
  table->add(entry);
  if (table->is_full()) current_table = table->doubled();
  return *entry;
}

}  // namespace

Symbol Symbol::find(std::string_view text) {
  const uint32_t hash = hash_text(text);
  const SpinLock::Guard guard(writer_lock);
  const Entry* entry = current_table.load()->find<true>(text, hash);
  return Symbol(entry && entry->holds == kForGood ? entry : nullptr);
}

Symbol Symbol::intern(std::string_view text) {
  const uint32_t hash = hash_text(text);
  if (const Entry* entry = current_table.load()->find<false>(text, hash)) return Symbol(entry);

  const SpinLock::Guard guard(writer_lock);
  Entry& entry = find_or_add(text, hash);
  entry.holds.store(kForGood, std::memory_order_release);
  return Symbol(&entry);
}

Symbol HeldSymbols::hold(std::string_view text) {
  const uint32_t hash = hash_text(text);
  if (const Entry* entry = current_table.load()->find<false>(text, hash)) return Symbol(entry);

  const SpinLock::Guard guard(writer_lock);
  Entry& entry = find_or_add(text, hash);
  if (entry.holds != kForGood) {
    entry.holds++;
    entries_.push_back(&entry);
  }
  return Symbol(&entry);
}

HeldSymbols::~HeldSymbols() {
  if (entries_.empty()) return;
  const SpinLock::Guard guard(writer_lock);
  for (Entry* entry : entries_) {
    if (entry->holds == kForGood || --entry->holds > 0) continue;
    current_table.load()->remove(entry);
    free_entries.add(*entry);
  }
}

}  // namespace tamp
